import { FolderGit2, Inbox, ListChecks, type LucideIcon, PlugZap, ScrollText, Search, Settings } from "lucide-preact";
import type { FunctionComponent } from "preact";
import type { Key } from "../catalog";
import { ProjectsPage } from "../projects/ProjectsPage";
import { pageId } from "../state/selection";
import { ChecksPage } from "./ChecksPage";
import { LogPage } from "./LogPage";
import { NeedsPage } from "./NeedsPage";
import { ResultsPage } from "./ResultsPage";
import { SearchPage } from "./SearchPage";
import { SettingsPage } from "./SettingsPage";

export interface Page {
  id: string;
  label: Key;
  icon: LucideIcon;
  keys: string[];
  view: FunctionComponent;
  /** It has an entry above the tabs in place of the button. */
  onTop?: boolean;
}

/** Each page gets a button under the tabs, a command, and the address `#page=ID`. */
export const PAGES: Page[] = [
  { id: "needs", label: "needs.title", icon: Inbox, keys: ["$mod+i"], view: NeedsPage, onTop: true },
  { id: "results", label: "results.command", icon: ListChecks, keys: ["$mod+u"], view: ResultsPage, onTop: true },
  { id: "projects", label: "projects.title", icon: FolderGit2, keys: ["$mod+Shift+o"], view: ProjectsPage },
  { id: "search", label: "search.title", icon: Search, keys: ["$mod+f"], view: SearchPage },
  { id: "log", label: "decisions.title", icon: ScrollText, keys: ["$mod+Shift+l"], view: LogPage },
  { id: "checks", label: "checks.title", icon: PlugZap, keys: [], view: ChecksPage },
  { id: "settings", label: "prefs.title", icon: Settings, keys: ["$mod+,"], view: SettingsPage },
];

export const shownPage = (): Page | undefined => PAGES.find(({ id }) => id === pageId.value);
