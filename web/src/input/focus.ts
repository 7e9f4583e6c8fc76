export const NOTE_BOX = "note-box";

export function focusNoteBox(): void {
  document.getElementById(NOTE_BOX)?.focus();
}

export const noteRows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("[data-note]")];

export function focusNoteBoxIfFree(): void {
  if (document.activeElement === document.body) focusNoteBox();
}
