// Comments between the lines of a diff.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { render } from "preact";
import { isCode, type Row } from "../diff/diffRows";
import { isFile } from "../diff/diffText";
import { focusInPlace } from "../diff/moves";
import { CommentBox, type Commenting } from "./CommentBox";
import { type Comment, commentOn, placeOf } from "./comments";

const ESTIMATED_PX = 46;

class CommentRow extends WidgetType {
  constructor(
    readonly place: string,
    readonly commenting: Commenting,
  ) {
    super();
  }

  override eq(other: CommentRow): boolean {
    return other.place === this.place;
  }

  override get estimatedHeight(): number {
    return ESTIMATED_PX;
  }

  toDOM(view: EditorView): HTMLElement {
    const element = Object.assign(document.createElement("div"), { className: "comment-row" });
    // The box grows with its text.
    element.addEventListener("input", () => view.requestMeasure());
    render(<CommentBox {...this.commenting} place={this.place} leave={() => focusInPlace(view)} />, element);
    return element;
  }

  override destroy(element: HTMLElement): void {
    render(null, element);
  }
}

const setComments = StateEffect.define<DecorationSet>();

export const commentRows: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (shown, { effects }) => effects.find((effect) => effect.is(setComments))?.value ?? shown,
  provide: (field) => EditorView.decorations.from(field),
});

/** -1 if its line is not in the diff any more. */
export function rowIndexOf(rows: Row[], comment: Comment): number {
  const isNear = (row: Row) => (comment.line === 0 ? isFile(row) : isCode(row) && row.line === comment.line);
  return rows.findIndex(
    (row) => row.file.path === comment.path && isNear(row) && placeOf(commentOn(row)) === placeOf(comment),
  );
}

export function showComments(view: EditorView, rows: Row[], commenting: Commenting): void {
  const ranges = commenting.comments.all.peek().flatMap((comment) => {
    const index = rowIndexOf(rows, comment);
    const widget = new CommentRow(placeOf(comment), commenting);
    return index < 0
      ? []
      : Decoration.widget({ widget, block: true, side: 1 }).range(view.state.doc.line(index + 1).to);
  });
  view.dispatch({ effects: setComments.of(Decoration.set(ranges, true)) });
}
