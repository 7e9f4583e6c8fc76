import type { Session } from "@/api.gen";
import { attempt, focusHome, focusWanted, machineOf } from "@/base";
import { sessionsApi } from "./api";
import { selectedTab, selectTab } from "./selection";
import { tabs } from "./state";

/** Selects a tab, ready for typing. */
export function goToTab(tab: string | undefined): void {
  if (tab === undefined) return;
  selectTab(tab);
  focusWanted.value = null;
  // If this page is replaced, the focus is free and the new one takes it.
  focusHome();
}

export function stepTab(step: number): void {
  goToTab(tabs.value.at((tabs.value.indexOf(selectedTab.value) + step) % tabs.value.length));
}

/** The ideabox is at position 0, and stays there. */
export function placeTab(tab: string, position: number): void {
  const from = tabs.value.indexOf(tab);
  if (from < 1 || position < 1 || position >= tabs.value.length || position === from) return;
  // Each machine keeps the order of its own tabs, and knows no other's.
  const before = tabs.value.slice(1, position + 1).filter((each) => machineOf(each) === machineOf(tab)).length;
  attempt(
    sessionsApi.placeTab(
      tab,
      position < from && machineOf(tabs.value[position]) !== machineOf(tab) ? before + 1 : before,
    ),
  );
}

export function shiftTab(step: number): void {
  placeTab(selectedTab.value, tabs.value.indexOf(selectedTab.value) + step);
}

export const openTerminal = (session: Session): Promise<boolean> => attempt(sessionsApi.openTerminal(session.id));
