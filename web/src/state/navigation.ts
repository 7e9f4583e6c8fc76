import { computed } from "@preact/signals";
import { focusNoteBox } from "../input/focus";
import { pageApi } from "../pages/api";
import { STATES } from "../views/states";
import { selectedTab, selectTab } from "./selection";
import { sessions, tabs } from "./store";
import { attempt } from "./toasts";

/** The sessions that do not go on until the user acts. */
export const blocked = computed(() =>
  sessions.value.filter(({ state }) => ["attention", "danger"].includes(STATES[state].tone)),
);

/** Selects a tab, ready for typing. */
export function goToTab(tab: string | undefined): void {
  if (tab === undefined) return;
  selectTab(tab);
  // If this box is replaced, the focus is free and the new one takes it.
  focusNoteBox();
}

export function stepTab(step: number): void {
  goToTab(tabs.value.at((tabs.value.indexOf(selectedTab.value) + step) % tabs.value.length));
}

export function goToBlocked(): void {
  const here = tabs.value.indexOf(selectedTab.value);
  goToTab((blocked.value.find(({ id }) => tabs.value.indexOf(id) > here) ?? blocked.value[0])?.id);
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
