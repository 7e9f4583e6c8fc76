// Keys that are typed while the backend moves a draft. In the text as it stands they would join the message being sent.
import { EditorState, type Transaction } from "@codemirror/state";

export class TypeAhead {
  /** Null while typing goes into the text. */
  private held: string | null = null;

  readonly extension = EditorState.transactionFilter.of((edit) => (this.takes(edit) ? [] : edit));

  hold(): void {
    this.held = "";
  }

  /** Gives up what was typed since `hold`. */
  release(): string {
    const text = this.held ?? "";
    this.held = null;
    return text;
  }

  private takes(edit: Transaction): boolean {
    if (this.held === null || !edit.startState.selection.main.empty) return false;
    // An input method needs its text to be there, and so is left to the merge.
    if (edit.isUserEvent("input.type.compose")) return false;
    if (edit.isUserEvent("delete.backward")) this.held = [...this.held].slice(0, -1).join("");
    else if (edit.isUserEvent("input")) {
      edit.changes.iterChanges((_from, _to, _start, _end, inserted) => {
        this.held += inserted.toString();
      });
    } else return false;
    return true;
  }
}
