import { hideWindow } from "../native";
import { shownPage } from "../pages";
import { showPage } from "../state/selection";
import { toast, undoLast } from "../state/toasts";
import { closeDialog, dialogIsOpen } from "../ui/Dialog";
import { commands } from "./commands";
import { focusNoteBox, focusNoteBoxIfFree, NOTE_BOX } from "./focus";
import { isPress, withCommandKey } from "./keys";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const typesCharacter = (event: KeyboardEvent) => /^\S$/u.test(event.key) && !withCommandKey(event) && !event.altKey;

function textFieldOf({ target }: Event): TextField | null {
  return target instanceof Element ? target.closest<TextField>("textarea, input:not([type=checkbox])") : null;
}

function matches(event: KeyboardEvent, binding: string): boolean {
  // Whether a character needs Shift depends on the keyboard's layout.
  if (binding.length === 1) return typesCharacter(event) && event.key === binding;
  return isPress(event, binding);
}

function runCommand(event: KeyboardEvent, field: TextField | null): boolean {
  // In a text field a character is text, unless that is the note box with nothing in it.
  if (typesCharacter(event) && field && (field.id !== NOTE_BOX || field.value)) return false;
  const command = commands().find(({ keys }) => keys.some((binding) => matches(event, binding)));
  if (!command) return false;
  event.preventDefault();
  if (command.disabled) return true;
  closeDialog();
  command.run();
  return true;
}

/** Each Esc goes one step out: from a page to the tab, from there to its note box, and then the window hides. */
function stepOut(field: TextField | null): void {
  if (shownPage()) showPage(null);
  else if (field?.id !== NOTE_BOX && document.getElementById(NOTE_BOX)) focusNoteBox();
  else hideWindow();
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return;
  const field = textFieldOf(event);
  if (runCommand(event, field) || dialogIsOpen()) return;
  if (event.key === "Escape") stepOut(field);
  // Typing with the focus on a row or a button starts a note. Space still presses the button.
  else if (!field && typesCharacter(event)) focusNoteBox();
  // A box with text in it has an undo of its own.
  else if (matches(event, "$mod+z") && !field?.value && toast.value?.undo) {
    event.preventDefault();
    undoLast();
  }
}

export function listenForShortcuts(): void {
  addEventListener("keydown", onKeyDown);
  addEventListener("hashchange", focusNoteBox);
  addEventListener("focus", focusNoteBoxIfFree);
}
