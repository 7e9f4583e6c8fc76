import { replyWanted } from "@/attention/answers";
import { shownSession, waiting } from "@/attention/state";
import { focusHome } from "@/base/focus";
import { sessionOf, tabs } from "@/base/state";
import { attempt } from "@/base/toasts";
import { takesNotes } from "@/delivery/holds";
import { pageApi } from "@/setup/api";
import { selectedTab, selectTab } from "./selection";

/** The sessions that the jumps of this round have led to. */
let visited: string[] = [];

/** Selects a tab, ready for typing. */
export function goToTab(tab: string | undefined): void {
  if (tab === undefined) return;
  selectTab(tab);
  replyWanted.value = null;
  // If this page is replaced, the focus is free and the new one takes it.
  focusHome();
}

export function stepTab(step: number): void {
  goToTab(tabs.value.at((tabs.value.indexOf(selectedTab.value) + step) % tabs.value.length));
}

/** Round the running agents, past the ideabox, reports and closed tabs. */
export function goToNextSession(): void {
  const after = tabs.value.indexOf(selectedTab.value) + 1;
  goToTab([...tabs.value.slice(after), ...tabs.value].find((tab) => takesNotes(sessionOf(tab))));
}

/** To the longest wait, and from there to the next. Going anywhere else starts over. */
export function goToWaiting(): void {
  const here = shownSession.value?.id;
  const unvisited = () => waiting.value.find(({ id }) => !visited.includes(id));
  if (visited.at(-1) !== here || !unvisited()) visited = here && here === waiting.value[0]?.id ? [here] : [];
  const next = unvisited() ?? waiting.value[0];
  if (!next) return;
  visited.push(next.id);
  goToTab(next.id);
  if (next.need.kind === "question") replyWanted.value = next.id;
}

/** The ideabox is at position 0, and stays there. */
export function placeTab(tab: string, position: number): void {
  const from = tabs.value.indexOf(tab);
  if (from < 1 || position < 1 || position >= tabs.value.length || position === from) return;
  attempt(pageApi.placeTab(tab, position));
}

export function shiftTab(step: number): void {
  placeTab(selectedTab.value, tabs.value.indexOf(selectedTab.value) + step);
}
