// The one table from which the shortcuts, the picker and the help are made.

import { computed } from "@preact/signals";
import {
  ArrowDown,
  ArrowUp,
  Command as CommandIcon,
  FileText,
  FolderGit2,
  Hand,
  Keyboard,
  type LucideIcon,
  MoveDown,
  MoveUp,
  Pause,
  Play,
  Plus,
  SkipForward,
  SunMoon,
} from "lucide-preact";
import { shownSession, waiting } from "@/attention/state";
import { api } from "@/base/api";
import { withChosenKeys } from "@/base/bindings";
import { t } from "@/base/catalog";
import { focusPage } from "@/base/focus";
import { APPLE, CHORD, printKeys, SHIFTED_CHORD } from "@/base/keys";
import { PAGES } from "@/base/pages";
import { IDEABOX, paused, tabs } from "@/base/state";
import { attempt } from "@/base/toasts";
import { openNewSession } from "@/projects/launch/NewSessionDialog";
import { showProjectOf } from "@/projects/ProjectsPage";
import { goToNextSession, goToTab, goToWaiting, shiftTab, stepTab } from "@/sessions/navigation";
import { selectedTab, showPage } from "@/sessions/selection";
import { pageApi } from "@/setup/api";
import { openHelp } from "@/ui/commands/Help";
import { paneCommands, waysIn } from "@/workspace/commands";
import { inWorkspace } from "@/workspace/state";
import { openSwitcher } from "./picker";

export interface Command {
  id: string;
  label: string;
  icon: LucideIcon;
  /** In the notation of tinykeys, where `$mod` is Ctrl, or Cmd on a Mac. The first is the one to show. */
  keys: string[];
  run: () => unknown;
  disabled?: boolean;
  /** Left out of the picker and the help. */
  unlisted?: boolean;
  /** Works only in the workspace, where it comes before another command with the same keys. */
  inPanes?: boolean;
}

export const NUMBERED_TABS = 9;

function switchTheme(): void {
  attempt(pageApi.set("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark"));
}

/** A terminal keeps Ctrl with a letter, so there it takes Shift as well. */
const alsoInTerminal = (key: string) => (APPLE ? [] : [`${CHORD}+${key}`]);

function withDefaultKeys(): Command[] {
  const inIdeabox = selectedTab.value === IDEABOX;
  return [
    {
      id: "picker",
      label: t("command.picker"),
      icon: CommandIcon,
      keys: ["$mod+p", "$mod+k", ...alsoInTerminal("p")],
      run: openSwitcher,
    },
    // A browser keeps Ctrl+N for itself.
    {
      id: "session.new",
      label: t("launch.title"),
      icon: Plus,
      keys: ["$mod+o", "$mod+n"],
      run: () => openNewSession(),
    },
    {
      id: "session.next",
      label: t("command.next_session"),
      icon: SkipForward,
      keys: [`${CHORD}+Backquote`],
      run: goToNextSession,
    },
    {
      id: "session.project",
      label: t("command.project"),
      icon: FolderGit2,
      keys: [`${SHIFTED_CHORD}+p`],
      run: () => shownSession.value && attempt(showProjectOf(shownSession.value)),
      disabled: shownSession.value?.report !== null,
    },
    {
      id: "tab.blocked",
      label: t("command.blocked"),
      icon: Hand,
      keys: ["$mod+j", ...alsoInTerminal("j")],
      run: goToWaiting,
      disabled: waiting.value.length === 0,
    },
    ...PAGES.map(({ id, label, icon, keys }) => ({
      id: `page.${id}`,
      label: t(label),
      icon,
      keys,
      run: () => {
        showPage(id);
        focusPage();
      },
    })),
    // A browser keeps Ctrl+Tab for itself, and a Mac Cmd+Tab.
    {
      id: "tab.next",
      label: t("command.next"),
      icon: ArrowDown,
      keys: ["Control+Tab", "$mod+]"],
      run: () => stepTab(1),
    },
    {
      id: "tab.previous",
      label: t("command.previous"),
      icon: ArrowUp,
      keys: ["Control+Shift+Tab", "$mod+["],
      run: () => stepTab(-1),
    },
    {
      id: "tab.up",
      label: t("command.tab_up"),
      icon: MoveUp,
      keys: ["Alt+PageUp"],
      run: () => shiftTab(-1),
      disabled: inIdeabox,
    },
    {
      id: "tab.down",
      label: t("command.tab_down"),
      icon: MoveDown,
      keys: ["Alt+PageDown"],
      run: () => shiftTab(1),
      disabled: inIdeabox,
    },
    ...Array.from({ length: NUMBERED_TABS }, (_, index) => ({
      id: `tab.${index + 1}`,
      label: t("command.numbered"),
      icon: ArrowDown,
      keys: [`$mod+Digit${index + 1}`],
      run: () => goToTab(tabs.value[index]),
      unlisted: true,
    })),
    {
      id: "pause",
      label: t(paused.value ? "tray.resume" : "tray.pause"),
      icon: paused.value ? Play : Pause,
      keys: [],
      run: () => attempt(api.pause(!paused.value)),
    },
    { id: "theme", label: t("command.theme"), icon: SunMoon, keys: [], run: switchTheme },
    {
      id: "queue.file",
      label: t("command.queue_file"),
      icon: FileText,
      keys: [],
      run: () => attempt(pageApi.open("queue")),
    },
    { id: "help", label: t("help.title"), icon: Keyboard, keys: ["?", "F1", "$mod+Shift+Slash"], run: openHelp },
    ...waysIn(),
    ...paneCommands(),
  ];
}

// Every button that shows its keys asks, at each change of a session.
const table = computed(() => withChosenKeys(withDefaultKeys()));

export const commands = (): Command[] => table.value;

export const commandById = (id: string): Command | undefined => commands().find((command) => command.id === id);

/** The first keys that work on the page as it stands. */
export function keysOf(command: Command | undefined): string {
  const before = inWorkspace.value && !command?.inPanes ? commands().filter(({ inPanes }) => inPanes) : [];
  const taken = before.flatMap(({ keys }) => keys.map(printKeys));
  return command?.keys.map(printKeys).find((keys) => !taken.includes(keys)) ?? "";
}

export const hintOf = (command: Command | undefined): string =>
  [command?.label, keysOf(command)].filter(Boolean).join(" · ");
