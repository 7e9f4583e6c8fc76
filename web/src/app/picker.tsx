import fuzzysort from "fuzzysort";
import { Lightbulb, Search } from "lucide-preact";
import type { Session } from "@/api.gen";
import { waiting } from "@/attention/state";
import { t } from "@/base/catalog";
import { labelOf, sessionOf, sessions, tabs } from "@/base/state";
import { searchWords } from "@/notes/SearchPage";
import { goToTab } from "@/sessions/navigation";
import { pageId, selectedTab, showPage } from "@/sessions/selection";
import { STATES, stateWords } from "@/sessions/status";
import { openDialog } from "@/ui/Dialog";
import type { Found } from "@/ui/Picker";
import { Picker } from "@/ui/Picker";
import { Shortcut } from "@/ui/Shortcut";
import { commandById, commands, keysOf } from "./commands";
import { sessionActions, toggleDisabled } from "./sessionMenu";

const THRESHOLD = 0.25;
const SIDE_MATCH_WEIGHT = 0.6;

interface Item extends Pick<Found, "label" | "icon" | "tone" | "run" | "toggle"> {
  detail?: string;
  /** Found by these words too. */
  keywords?: string;
  keys?: string;
}

const hasMoved = ({ id, moved, state }: Session) => moved && state !== "ended" && id !== selectedTab.value;

function tabItem(tab: string): Item {
  const session = sessionOf(tab);
  return {
    label: labelOf(tab),
    ...(session ? STATES[session.state] : { icon: Lightbulb }),
    detail: session && [stateWords(session), hasMoved(session) && t("picker.moved")].filter(Boolean).join(" · "),
    keywords: session?.cwd.split("/").slice(-2).join("/"),
    keys: keysOf(commandById(`tab.${tabs.value.indexOf(tab) + 1}`)),
    run: () => goToTab(tab),
    toggle: session?.report === null ? () => toggleDisabled(session) : undefined,
  };
}

function actionItems(): Item[] {
  const session = sessionOf(selectedTab.value);
  // They act on the session's page, so they are offered only there.
  if (!session || pageId.value) return [];
  return sessionActions(session).filter(({ disabled }) => !disabled);
}

function searchItem(words: string): Item {
  const run = () => {
    searchWords.value = words;
    showPage("search");
  };
  return { label: t("picker.search", { words }), icon: Search, run };
}

function matching(items: Item[], typed: string): Item[] {
  const found = fuzzysort.go(typed, items, {
    keys: ["label", "detail", "keywords"],
    limit: 0,
    threshold: THRESHOLD,
    scoreFn: (result) => result.score * (result[0]?.score ? 1 : SIDE_MATCH_WEIGHT),
  });
  return found.map(({ obj }) => obj);
}

function asFound({ label, icon, tone, run, toggle, detail, keys }: Item): Found {
  const marks = (
    <>
      {detail && <span class="picker-detail">{detail}</span>}
      {keys && <Shortcut keys={keys} />}
    </>
  );
  return { label, icon, tone, run, toggle, marks };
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
  const find = (typed: string) => (typed ? [...matching(items, typed), searchItem(typed)] : items).map(asFound);
  openDialog(<Picker key="switcher" label={t("command.picker")} find={find} />);
}
