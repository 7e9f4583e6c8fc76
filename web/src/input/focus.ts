export const NOTE_BOX = "note-box";

export function focusNoteBox(): void {
  document.getElementById(NOTE_BOX)?.focus();
}

export const noteRows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("[data-note]")];

export function focusNoteBoxIfFree(): void {
  if (document.activeElement === document.body) focusNoteBox();
}

export function focusPage(): void {
  const first = document.querySelector<HTMLElement>("[data-page-focus]");
  first?.focus();
  if (first instanceof HTMLInputElement) first.select();
}
