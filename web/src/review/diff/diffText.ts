// A diff as a CodeMirror text, which draws only the lines in sight.

import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { type BlockInfo, Decoration, EditorView, lineNumbers } from "@codemirror/view";
import { t } from "@/base";
import { pickTarget, type Target } from "@/ui/code/targets";
import { isCode, type Row } from "./diffRows";
import "./diffText.css";

export const setRows = StateEffect.define<Row[]>();
export const rowsField = StateField.define<Row[]>({
  create: () => [],
  update: (rows, { effects }) => effects.find((effect) => effect.is(setRows))?.value ?? rows,
});
const colouring = EditorView.decorations.compute([rowsField], (state) => {
  const mark = ({ kind }: Row, index: number) =>
    Decoration.line({ class: `diff-${kind}` }).range(state.doc.line(index + 1).from);
  return Decoration.set(state.field(rowsField).map(mark));
});

export const textOf = (rows: Row[]) => rows.map(({ text }) => text).join("\n");
const numberOf = (row?: Row) => (row && isCode(row) && row.kind !== "removed" ? row.line : undefined);

function targets({ state }: EditorView, wanted: (row: Row) => boolean): Target[] {
  const target = (row: Row, index: number) => ({
    label: row.text.slice(0, 300),
    position: state.doc.line(index + 1).from,
    line: numberOf(row),
  });
  return state.field(rowsField).flatMap((row, index) => (wanted(row) ? [target(row, index)] : []));
}

export const rowAt = (state: EditorState, position: number): Row | undefined =>
  state.field(rowsField)[state.doc.lineAt(position).number - 1];

export const isFile = ({ kind }: Row): boolean => kind === "file";

export const pickLine = (view: EditorView): void => pickTarget(view, t("code.search_lines"), targets(view, isCode));

export const pickFile = (view: EditorView, go?: (view: EditorView, position: number) => void): void =>
  pickTarget(view, t("diff.go_to_file"), targets(view, isFile), go);

/** For a view whose text is `textOf(rows)`. */
export const diffText = (rows: Row[], onNumber: (view: EditorView, line: BlockInfo) => boolean): Extension => [
  EditorState.readOnly.of(true),
  EditorView.lineWrapping,
  rowsField.init(() => rows),
  colouring,
  lineNumbers({
    formatNumber: (number, state) => String(numberOf(state.field(rowsField)[number - 1]) ?? ""),
    domEventHandlers: { click: onNumber },
  }),
];
