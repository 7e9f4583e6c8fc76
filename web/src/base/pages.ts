// A page is a view that is shown in place of the selected tab, such as the settings.

import { computed, signal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { FunctionComponent } from "preact";
import type { Key } from "./catalog";
import { command, commandById } from "./commands";
import { focusPage } from "./focus";

export const inUrl = (name: string): string | null => new URLSearchParams(location.hash.slice(1)).get(name);

/** The id of the page that is shown in place of the selected tab. */
export const pageId = signal(inUrl("page"));

export function showPage(id: string | null): void {
  // A field that saves when it loses the focus must do so before it is removed.
  if (pageId.value && pageId.value !== id) (document.activeElement as HTMLElement | null)?.blur();
  pageId.value = id;
}

/** The command that opens a page also gives it the address `#page=ID`. */
export function pageCommand(id: string, label: Key, icon: LucideIcon, keys: string[], page: FunctionComponent) {
  function run() {
    showPage(id);
    focusPage();
  }
  return command(`page.${id}`, label, icon, keys, run, { page });
}

export const shownPage = computed(() => (pageId.value ? commandById(`page.${pageId.value}`)?.page : undefined));
