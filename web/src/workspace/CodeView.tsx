import { useEffect, useState } from "preact/hooks";
import { lineWanted } from "./actions";
import { Editor, type EditorHandle } from "./code/Editor";
import { goTo } from "./code/look";
import { layoutOf } from "./layout";
import type { ViewProps } from "./view";

/** An editor that goes to the line that the diff has asked for. */
export function CodeView({ pane, ...props }: ViewProps & { path: string; pane: number }) {
  const [editor, setEditor] = useState<EditorHandle>();
  useEffect(() => {
    const wanted = lineWanted.value;
    const { panes, focused } = layoutOf(props.session.id);
    if (!editor || wanted?.path !== props.path || panes[focused]?.id !== pane) return;
    lineWanted.value = null;
    const { doc } = editor.view.state;
    goTo(editor.view, doc.line(Math.min(Math.max(wanted.line, 1), doc.lines)).from);
  }, [editor, lineWanted.value]);
  return <Editor {...props} onReady={setEditor} />;
}
