import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { FileInput, FileWarning, GitCompare, ListTree, MessageSquarePlus, Search } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Diff } from "@/api.gen";
import { plural, t } from "@/base";
import { Button, Notice } from "@/ui";
import { workspaceApi } from "../api";
import { Placeholder } from "../Placeholder";
import { usePolling } from "../usePolling";
import type { ViewProps } from "../view";
import { isCode, type Row, rowsOf } from "./diffRows";
import { basics, bound, movesOf, openView } from "./editorSetup";
import { pickTarget, type Target } from "./jumps";
import { changesBetween } from "./merge";
import { noteAbout, selectedLines, sourceOf } from "./selectionNote";
import "./DiffView.css";

const POLL_MS = 3000;

interface Props extends ViewProps {
  open(path: string, line: number): void;
}

const setRows = StateEffect.define<Row[]>();
const rowsField = StateField.define<Row[]>({
  create: () => [],
  update: (rows, { effects }) => effects.find((effect) => effect.is(setRows))?.value ?? rows,
});
const colouring = EditorView.decorations.compute([rowsField], (state) => {
  const mark = ({ kind }: Row, index: number) =>
    Decoration.line({ class: `diff-${kind}` }).range(state.doc.line(index + 1).from);
  return Decoration.set(state.field(rowsField).map(mark));
});

const textOf = (rows: Row[]) => rows.map(({ text }) => text).join("\n");
const numberOf = (row?: Row) => (row && isCode(row) && row.kind !== "removed" ? row.line : undefined);

function targets({ state }: EditorView, wanted: (row: Row) => boolean): Target[] {
  const target = (row: Row, index: number) => ({
    label: row.text.slice(0, 300),
    position: state.doc.line(index + 1).from,
    line: numberOf(row),
  });
  return state.field(rowsField).flatMap((row, index) => (wanted(row) ? [target(row, index)] : []));
}

/** A selection over several files cites the first. */
function noteAboutRows(session: string, state: EditorState): void {
  const [from, to] = selectedLines(state);
  const selected = state.field(rowsField).slice(from - 1, to);
  const file = selected[0]?.file;
  if (!file) return;
  const rows = selected.filter((row) => row.file === file && isCode(row));
  const present = rows.filter(({ kind }) => kind !== "removed").map(({ line }) => line);
  const numbers = present.length > 0 ? present : rows.map(({ oldLine }) => oldLine);
  const source = numbers[0] ? sourceOf(file.cited, numbers[0], numbers.at(-1) ?? 0) : file.cited;
  const remark = rows.length > 0 && present.length === 0 ? ` (${t("diff.removed_lines")})` : "";
  noteAbout(session, { source: source + remark, lines: rows.map(({ text }) => text) });
}

export function DiffView(props: Props) {
  return <WatchedDiff key={props.session.id} {...props} />;
}

function WatchedDiff(props: Props) {
  const [diff, setDiff] = useState<Diff>();
  const [error, setError] = useState<string>();
  const poll = () =>
    workspaceApi.diff(props.session.id).then(
      (found) => {
        setDiff((known) => (JSON.stringify(known) === JSON.stringify(found) ? known : found));
        setError(undefined);
      },
      (failure: Error) => setError(failure.message),
    );
  usePolling(poll, POLL_MS);

  if (diff?.files.length) return <Changes {...props} diff={diff} error={error} reload={poll} />;
  const message = error ?? (diff && t(diff.in_git ? "diff.none" : "diff.no_git"));
  return message ? <Placeholder register={props.register} icon={GitCompare} text={message} /> : null;
}

function Changes(props: Props & { diff: Diff; error?: string; reload(): void }) {
  const { diff, error } = props;
  const rows = useMemo(() => diff.files.flatMap(rowsOf), [diff]);
  const host = useRef<HTMLDivElement>(null);
  const shown = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;
  const inView = (action: (view: EditorView) => void) => () => shown.current && action(shown.current);

  function openAt({ state }: EditorView, position = state.selection.main.head): boolean {
    const row = state.field(rowsField)[state.doc.lineAt(position).number - 1];
    if (row && row.file.change !== "deleted") latest.current.open(row.file.path, row.line);
    return true;
  }
  const searchLines = inView((view) => pickTarget(view, t("code.search_lines"), targets(view, isCode)));
  const isFile = ({ kind }: Row) => kind === "file";
  const outline = inView((view) => pickTarget(view, t("diff.go_to_file"), targets(view, isFile)));
  const note = inView(({ state }) => noteAboutRows(props.session.id, state));

  useLayoutEffect(() => {
    const view = openView(host.current, props.place, "/diff", textOf(rows), [
      keymap.of([bound("Enter", inView(openAt)), bound("Mod-f", searchLines)]),
      EditorView.domEventHandlers({ dblclick: (_, view) => openAt(view) }),
      basics(t("diff.label")),
      EditorState.readOnly.of(true),
      EditorView.lineWrapping,
      rowsField.init(() => rows),
      colouring,
      lineNumbers({
        formatNumber: (number, state) => String(numberOf(state.field(rowsField)[number - 1]) ?? ""),
        domEventHandlers: { click: (view, { from }) => openAt(view, from) },
      }),
    ]);
    shown.current = view;
    props.register({ ...movesOf(view), searchLines, outline, reload: props.reload, send: note });
    return () => {
      props.register(null);
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const view = shown.current;
    if (!view || view.state.field(rowsField) === rows) return;
    view.dispatch({ changes: changesBetween(view.state.doc.toString(), textOf(rows)), effects: setRows.of(rows) });
  }, [rows]);

  const count = (wanted: Row["kind"]) => rows.filter(({ kind }) => kind === wanted).length;
  return (
    <div class="code-view diff-view column">
      {error && <Notice tone="danger" icon={FileWarning} title={error} />}
      {diff.cut && <Notice icon={FileWarning} title={t("diff.cut")} />}
      <div class="code-text" ref={host} />
      <div class="code-bar">
        <p class="ellipsis" data-tone="neutral">
          {plural("diff.files", diff.files.length)} <span data-tone="good">+{count("added")}</span>{" "}
          <span data-tone="danger">−{count("removed")}</span>
        </p>
        <Button icon={FileInput} label={t("diff.open")} onClick={inView(openAt)} />
        <Button local icon={Search} label={t("code.search_lines")} onClick={searchLines} />
        <Button local icon={ListTree} label={t("diff.go_to_file")} onClick={outline} />
        <Button icon={MessageSquarePlus} label={t("code.note")} onClick={note} />
      </div>
    </div>
  );
}
