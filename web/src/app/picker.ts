import { Lightbulb, Search } from "lucide-preact";
import type { Session } from "@/api.gen";
import { waiting } from "@/attention/state";
import { ageWords, isAway, keysOf, onMachine, pageId, showPage, t } from "@/base";
import { searchWords } from "@/notes/SearchPage";
import { toggleDisabled } from "@/projects/launch/RestoreOffer";
import { goToTab } from "@/sessions/navigation";
import { placeWords } from "@/sessions/place";
import { selectedTab } from "@/sessions/selection";
import { labelOf, sessionOf, sessions, tabs } from "@/sessions/state";
import { lookOf, stateWords } from "@/sessions/status";
import { openCommandPicker, type PickerItem } from "@/ui";
import { sessionActions } from "./sessionMenu";

const hasMoved = ({ id, moved, state }: Session) => moved && state !== "ended" && id !== selectedTab.value;

function tabItem(tab: string): PickerItem {
  const session = sessionOf(tab);
  return {
    label: labelOf(tab),
    ...(session ? lookOf(session) : { icon: Lightbulb }),
    ...(session && isAway(session.machine) && { tone: "neutral" }),
    detail:
      session &&
      [stateWords(session), ageWords(session.machine), hasMoved(session) && t("picker.moved")]
        .filter(Boolean)
        .join(" · "),
    aside: session && placeWords(session),
    keywords: session && onMachine(session.machine, session.cwd.split("/").slice(-2).join("/")),
    keys: keysOf(`tab.${tabs.value.indexOf(tab) + 1}`),
    run: () => goToTab(tab),
    toggle: session?.report === null ? () => toggleDisabled(session) : undefined,
  };
}

function actionItems(): PickerItem[] {
  const session = sessionOf(selectedTab.value);
  // They act on the session's page, so they are offered only there.
  if (!session || pageId.value) return [];
  return sessionActions(session).filter(({ disabled }) => !disabled);
}

function searchItem(words: string): PickerItem {
  const run = () => {
    searchWords.value = words;
    showPage("search");
  };
  return { label: t("picker.search", { words }), icon: Search, run };
}

/** The sessions that need the user come first, and then those with news. */
export function openPicker(): void {
  const ordered = new Set([
    ...waiting.value.filter(({ need }) => need.kind !== "finished").map(({ id }) => id),
    ...sessions.value.filter(hasMoved).map(({ id }) => id),
    ...tabs.value,
  ]);
  openCommandPicker([...[...ordered].map(tabItem), ...actionItems()], searchItem);
}
