import { computed, effect, signal } from "@preact/signals";
import { IDEABOX, loaded, tabs } from "./store";
import { readStored, writeStored } from "./stored";

const inUrl = () => new URLSearchParams(location.hash.slice(1)).get("session");
const wanted = signal(inUrl() ?? readStored("tab", IDEABOX));

/** Never another session than the one asked for: what is typed next must not go to the wrong agent. */
export const selectedTab = computed(() => (tabs.value.includes(wanted.value) ? wanted.value : IDEABOX));

export function selectTab(tab: string): void {
  wanted.value = tab;
}

export function followUrl(): void {
  addEventListener("hashchange", () => selectTab(inUrl() ?? IDEABOX));
  effect(() => {
    if (!loaded.value) return;
    if (wanted.value !== selectedTab.value) selectTab(IDEABOX);
    writeStored("tab", selectedTab.value);
    // This also takes the sign-in token out of the address bar.
    history.replaceState(null, "", `/#session=${selectedTab.value}`);
  });
}
