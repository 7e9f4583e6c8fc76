// A session's `### WAIT` in the editor: its mark, and the way to its draft.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const WAIT = /^### WAIT\s*$/;
const SECTION_END = /^##? /;
const markAt = StateEffect.define<number>();
const look = Decoration.line({ class: "wait-line" });

export const waitMark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const moved = effects.find((effect) => effect.is(markAt));
    return moved ? Decoration.set(look.range(moved.value)) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The number is that of the file on disk, so with unsaved edits the line may be another. */
const isWait = ({ state: { doc } }: EditorView, number: number) =>
  number <= doc.lines && WAIT.test(doc.line(number).text);

export function markWait(view: EditorView, number: number): void {
  if (isWait(view, number)) view.dispatch({ effects: markAt.of(view.state.doc.line(number).from) });
}

/** Puts the cursor at the end of the draft. With `makeRoom`, an empty draft gets a line if it has none. */
export function goToDraft(view: EditorView, number: number, makeRoom: boolean): void {
  if (!isWait(view, number)) return;
  const { doc } = view.state;
  let [last, end] = [number, number];
  while (end < doc.lines && !SECTION_END.test(doc.line(end + 1).text)) {
    if (doc.line(++end).text.trim()) last = end;
  }
  const { to } = doc.line(last === number && end > number ? number + 1 : last);
  const insert = makeRoom && end === number ? "\n" : "";
  const anchor = to + insert.length;
  view.dispatch({
    changes: { from: to, insert },
    selection: { anchor },
    effects: [markAt.of(doc.line(number).from), EditorView.scrollIntoView(anchor, { y: "center" })],
  });
}
