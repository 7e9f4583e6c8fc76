import { EditorView, keymap } from "@codemirror/view";
import { FileWarning, ListTree, MessageSquarePlus } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Changes } from "@/api.gen";
import { plural, t } from "@/base";
import { LineCounts } from "@/notes/ChangeFacts";
import { Button, Notice, Shortcut } from "@/ui";
import { bound, codeText } from "@/ui/code/codeText";
import type { Commenting } from "../comments/CommentBox";
import { commentRows, showComments } from "../comments/commentRows";
import { commentOn, placeOf } from "../comments/comments";
import { keyOf, useKeys } from "../keys";
import { type Row, rowsOf } from "./diffRows";
import { diffText, pickFile, rowAt, textOf } from "./diffText";
import { focusInPlace, goToFile, moves, stepFile, topPosition } from "./moves";
import "./DiffPanel.css";

interface Props {
  label: string;
  changes: Changes;
  rows: Row[];
  commenting?: Commenting;
}

/** A diff at its whole height, in a page that scrolls. It takes the focus from that page. */
export function DiffPanel({ label, changes, rows, commenting }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const shown = useRef<EditorView>();
  const [topFile, setTopFile] = useState<string>();
  const inView = (action: (view: EditorView) => unknown) => () => shown.current && action(shown.current);

  function commentAt(view: EditorView, position = view.state.selection.main.head): boolean {
    const row = rowAt(view.state, position);
    if (!row || !commenting) return false;
    view.dispatch({ selection: { anchor: view.state.doc.lineAt(position).from }, scrollIntoView: true });
    commenting.comments.open(commentOn(row));
    return true;
  }
  const comment = inView(commentAt);
  const chooseFile = inView((view) => pickFile(view, goToFile));

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: textOf(rows),
      extensions: [
        moves,
        keymap.of([bound("Enter", comment)]),
        codeText(label),
        diffText(rows, (view, { from }) => commentAt(view, from)),
        commentRows,
        EditorView.editable.of(false),
      ],
    });
    shown.current = view;
    const scroller = view.dom.closest(".scroller");
    function followScroll() {
      const position = topPosition(view, 1);
      const row = rowAt(view.state, position);
      setTopFile(row?.kind === "file" ? undefined : row?.file.path);
    }
    scroller?.addEventListener("scroll", followScroll);
    if (document.activeElement === scroller || document.activeElement === document.body) focusInPlace(view);
    return () => {
      scroller?.removeEventListener("scroll", followScroll);
      view.destroy();
    };
  }, [rows]);

  const places = commenting?.comments.all.value.map(placeOf).join();
  useLayoutEffect(() => {
    if (shown.current && commenting) showComments(shown.current, rows, commenting);
  }, [rows, places]);

  useKeys({
    comment: commenting && comment,
    file: chooseFile,
    next_file: inView((view) => stepFile(view, 1)),
    previous_file: inView((view) => stepFile(view, -1)),
  });

  return (
    <div class="diff-panel" data-comments={commenting !== undefined}>
      {changes.cut && <Notice icon={FileWarning} title={t("diff.cut")} />}
      <div class="diff-bar">
        <p class="facts">
          {topFile ? (
            <bdi class="ellipsis diff-path" title={topFile}>
              {topFile}
            </bdi>
          ) : (
            <span>{plural("diff.files", changes.files.length)}</span>
          )}
          {!topFile && <LineCounts {...changes} />}
        </p>
        {commenting && (
          <Button local look="quiet" icon={MessageSquarePlus} title={t("comments.add")} onClick={comment}>
            <span class="roomy">{t("comments.short")}</span>
            <Shortcut keys={keyOf("comment")} />
          </Button>
        )}
        <Button local look="quiet" icon={ListTree} title={t("diff.go_to_file")} onClick={chooseFile}>
          <span class="roomy">{t("diff.files_short")}</span>
          <Shortcut keys={keyOf("file")} />
        </Button>
      </div>
      <div class="code-text diff-text" ref={host} />
    </div>
  );
}

/** The same rows for as long as the files are the same, so that a new answer does not move the reader. */
export function useRows(changes: Changes | null | undefined): Row[] {
  const content = useMemo(() => JSON.stringify(changes?.files), [changes]);
  return useMemo(() => changes?.files.flatMap(rowsOf) ?? [], [content]);
}
