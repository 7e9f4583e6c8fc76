import { signal } from "@preact/signals";
import { t } from "./catalog";

export interface Toast {
  text: string;
  failed?: boolean;
  undo?: () => Promise<unknown>;
  /** The undo works without the backend. */
  local?: boolean;
}

/** Only the latest is shown. */
export const toast = signal<Toast | null>(null);

export function showToast(next: Toast | null): void {
  toast.value = next;
}

/** Shows a request's failure, or else the toast for its success. Says whether it worked. */
export async function attempt(request: Promise<unknown>, success?: Toast): Promise<boolean> {
  try {
    await request;
  } catch (error) {
    showToast({ text: (error as Error).message, failed: true });
    return false;
  }
  if (success) showToast(success);
  return true;
}

export function undoLast(): void {
  const undo = toast.value?.undo;
  if (!undo) return;
  showToast(null);
  attempt(undo());
}

export function copyText(text: string): void {
  attempt(navigator.clipboard.writeText(text), { text: t("toast.copied") });
}
