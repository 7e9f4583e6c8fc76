export const NOTE_BOX = "note-box";

export function focusNoteBox(): void {
  document.getElementById(NOTE_BOX)?.focus();
}

export const noteRows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("[data-note]")];

export function focusNote(id: string): void {
  noteRows()
    .find((row) => row.dataset.note === id)
    ?.focus();
}

export function focusNoteBoxIfFree(): void {
  if (document.activeElement === document.body) focusNoteBox();
}
