import { batch, computed, effect, signal } from "@preact/signals";
import { isNative } from "@/base/native";
import { IDEABOX, loaded, tabs } from "@/base/state";
import { readStored, writeStored } from "@/base/stored";

const inUrl = (name: string) => new URLSearchParams(location.hash.slice(1)).get(name);
const wanted = signal(inUrl("session") ?? readStored("tab", IDEABOX));

/** Never another session than the one asked for: what is typed next must not go to the wrong agent. */
export const selectedTab = computed(() => (tabs.value.includes(wanted.value) ? wanted.value : IDEABOX));

/** The id of the page that is shown in place of the selected tab. */
export const pageId = signal(inUrl("page"));

export function showPage(id: string | null): void {
  // A field that saves when it loses the focus must do so before it is removed.
  if (pageId.value && pageId.value !== id) (document.activeElement as HTMLElement | null)?.blur();
  pageId.value = id;
}

export function selectTab(tab: string): void {
  batch(() => {
    wanted.value = tab;
    showPage(null);
  });
}

export function followUrl(): void {
  addEventListener("hashchange", () =>
    batch(() => {
      wanted.value = inUrl("session") ?? IDEABOX;
      showPage(inUrl("page"));
    }),
  );
  effect(() => {
    if (!loaded.value) return;
    if (wanted.value !== selectedTab.value) wanted.value = IDEABOX;
    writeStored("tab", selectedTab.value);
    const parts = [isNative && "native", `session=${selectedTab.value}`, pageId.value && `page=${pageId.value}`];
    history.replaceState(null, "", `/#${parts.filter(Boolean).join("&")}`);
  });
}
