import { ArrowDown, ArrowUp, MoveDown, MoveUp, SkipForward } from "lucide-preact";
import { CHORD, type Command, command } from "@/base";
import { goToTab, shiftTab, stepTab } from "./navigation";
import { selectedTab } from "./selection";
import { IDEABOX, sessionOf, tabs, takesNotes } from "./state";

/** Round the running agents, past the ideabox, reports and closed tabs. */
function goToNextSession(): void {
  const after = tabs.value.indexOf(selectedTab.value) + 1;
  goToTab([...tabs.value.slice(after), ...tabs.value].find((tab) => takesNotes(sessionOf(tab))));
}

export function sessionCommands(): Command[] {
  const movable = selectedTab.value !== IDEABOX;
  const numbered = (n: number) =>
    command(`tab.${n}`, "command.numbered", ArrowDown, [`$mod+Digit${n}`], () => goToTab(tabs.value[n - 1]));
  return [
    command("session.next", "command.next_session", SkipForward, [`${CHORD}+Backquote`], goToNextSession),
    // A browser keeps Ctrl+Tab for itself, and a Mac Cmd+Tab.
    command("tab.next", "command.next", ArrowDown, ["Control+Tab", "$mod+]"], () => stepTab(1)),
    command("tab.previous", "command.previous", ArrowUp, ["Control+Shift+Tab", "$mod+["], () => stepTab(-1)),
    command("tab.up", "command.tab_up", MoveUp, ["Alt+PageUp"], movable && (() => shiftTab(-1))),
    command("tab.down", "command.tab_down", MoveDown, ["Alt+PageDown"], movable && (() => shiftTab(1))),
    ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => ({ ...numbered(n), unlisted: true })),
  ];
}
