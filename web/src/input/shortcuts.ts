import { toast, undoLast } from "../state/toasts";
import { focusNoteBox, focusNoteBoxIfFree } from "./focus";
import { withCommandKey } from "./keys";

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return;
  const box = event.target instanceof HTMLTextAreaElement ? event.target : null;
  if (withCommandKey(event)) {
    // A box with text in it has an undo of its own.
    if (event.key === "z" && !event.shiftKey && !box?.value && toast.value?.undo) {
      event.preventDefault();
      undoLast();
    }
    return;
  }
  // Typing with the focus on a row or a button starts a note. Space still presses the button.
  if (!box && (event.key === "Escape" || (/^\S$/u.test(event.key) && !event.altKey))) focusNoteBox();
}

export function listenForShortcuts(): void {
  addEventListener("keydown", onKeyDown);
  addEventListener("hashchange", focusNoteBox);
  addEventListener("focus", focusNoteBoxIfFree);
}
