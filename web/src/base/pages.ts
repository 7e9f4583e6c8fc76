import { FolderGit2, Inbox, ListChecks, type LucideIcon, PlugZap, ScrollText, Search, Settings } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { NeedsPage } from "@/attention/NeedsPage";
import { ResultsPage } from "@/attention/ResultsPage";
import { LogPage } from "@/delivery/LogPage";
import { SearchPage } from "@/notes/SearchPage";
import { ProjectsPage } from "@/projects/ProjectsPage";
import { pageId } from "@/sessions/selection";
import { ChecksPage } from "@/setup/ChecksPage";
import { SettingsPage } from "@/setup/SettingsPage";
import type { Key } from "./catalog";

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
