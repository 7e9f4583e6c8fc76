import { batch, computed, signal } from "@preact/signals";
import { inUrl, pageId, readStored, showPage } from "@/base";
import { IDEABOX, sessionOf, tabs } from "./state";

export const wantedTab = signal(inUrl("session") ?? readStored("tab", IDEABOX));

/** Falls back to the ideabox, never to another session: what is typed next must not go to the wrong agent. */
export const selectedTab = computed(() => (tabs.value.includes(wantedTab.value) ? wantedTab.value : IDEABOX));

export function selectTab(tab: string): void {
  batch(() => {
    wantedTab.value = tab;
    showPage(null);
  });
}

/** The session whose own page is open. */
export const shownSession = computed(() => (pageId.value ? undefined : sessionOf(selectedTab.value)));
