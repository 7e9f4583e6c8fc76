import { useEffect } from "preact/hooks";
import { goTo } from "@/ui/code/codeText";
import { lineWanted } from "../actions";
import { layoutOf } from "../state";
import type { EditorHandle } from "./Editor";

/** Takes the editor to the line that the diff has asked for, if its pane is the one in use. */
export function useWantedLine(editor: EditorHandle | undefined, session: string, pane: number, path: string): void {
  useEffect(() => {
    const wanted = lineWanted.value;
    const { panes, focused } = layoutOf(session);
    if (!editor || wanted?.path !== path || panes[focused]?.id !== pane) return;
    lineWanted.value = null;
    const { doc } = editor.view.state;
    goTo(editor.view, doc.line(Math.min(Math.max(wanted.line, 1), doc.lines)).from);
  }, [editor, lineWanted.value]);
}
