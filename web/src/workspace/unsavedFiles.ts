// Which files have unsaved edits. This is in the first bundle; the edits are not.

import { computed, signal } from "@preact/signals";
import type { CodeFile } from "@/api.gen";
import { keep, keptKeys, memoryLoaded, recall } from "@/base";
import type { Address } from "./api";

const PREFIX = "edited-";

export interface UnsavedFile {
  /** Where it was last opened. */
  address: Address;
  /** Without its text and version. */
  file: CodeFile;
}

const changes = signal(0);

export const unsavedFiles = computed<UnsavedFile[]>(() => {
  // The memory is no signal.
  changes.value;
  if (!memoryLoaded.value) return [];
  return [...new Set(keptKeys(PREFIX))].flatMap((key) => recall<UnsavedFile>(key) ?? []);
});

export const listedAs = (id: string): UnsavedFile | null => recall<UnsavedFile>(PREFIX + id);

export function listUnsaved(id: string, entry: UnsavedFile | null): void {
  if (JSON.stringify(listedAs(id)) === JSON.stringify(entry)) return;
  keep(PREFIX + id, entry);
  changes.value = changes.peek() + 1;
}

export const hasUnsaved = (session: string, path: string | undefined): boolean =>
  unsavedFiles.value.some(({ address }) => address.session === session && address.path === path);
