import { Lightbulb, Search } from "lucide-preact";
import type { Session } from "../api.gen";
import { t } from "../catalog";
import { commandById, commands, keysOf } from "../input/commands";
import { searchWords } from "../pages/SearchPage";
import { goToTab } from "../state/navigation";
import { waiting } from "../state/needs";
import { pageId, selectedTab, showPage } from "../state/selection";
import { labelOf, sessionOf, sessions, tabs } from "../state/store";
import { openPicker, type PickerItem } from "../ui/Picker";
import { sessionActions, toggleDisabled } from "./sessionMenu";
import { STATES, stateWords } from "./states";

const hasMoved = ({ id, moved, state }: Session) => moved && state !== "ended" && id !== selectedTab.value;

function tabItem(tab: string): PickerItem {
  const session = sessionOf(tab);
  return {
    id: tab,
    label: labelOf(tab),
    ...(session ? STATES[session.state] : { icon: Lightbulb }),
    detail: session && [stateWords(session), hasMoved(session) && t("picker.moved")].filter(Boolean).join(" · "),
    keywords: session?.cwd.split("/").slice(-2).join("/"),
    keys: keysOf(commandById(`tab.${tabs.value.indexOf(tab) + 1}`)),
    run: () => goToTab(tab),
    toggle: session?.report === null ? () => toggleDisabled(session) : undefined,
  };
}

function actionItems(): PickerItem[] {
  const session = sessionOf(selectedTab.value);
  // They act on the session's page, so they are offered only there.
  if (!session || pageId.value) return [];
  const actions = sessionActions(session).filter(({ disabled }) => !disabled);
  return actions.map((action, index) => ({ ...action, id: `action.${index}` }));
}

function searchItem(words: string): PickerItem {
  const run = () => {
    searchWords.value = words;
    showPage("search");
  };
  return { id: "search", label: t("picker.search", { words }), icon: Search, run };
}

/** The picker of sessions and commands. The sessions that need the user come first, and then those with news. */
export function openSwitcher(): void {
  const ordered = new Set([
    ...waiting.value.filter(({ need }) => need.kind !== "finished").map(({ id }) => id),
    ...sessions.value.filter(hasMoved).map(({ id }) => id),
    ...tabs.value,
  ]);
  const offered = commands().filter(({ id, disabled, unlisted }) => !disabled && !unlisted && id !== "picker");
  const items = [
    ...[...ordered].map(tabItem),
    ...actionItems(),
    ...offered.map((command) => ({ ...command, keys: keysOf(command) })),
  ];
  openPicker({ label: t("command.picker"), items, fallback: searchItem });
}
