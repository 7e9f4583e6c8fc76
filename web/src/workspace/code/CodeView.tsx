import { useState } from "preact/hooks";
import type { ViewProps } from "../view";
import { Editor, type EditorHandle } from "./Editor";
import { useWantedLine } from "./useWantedLine";

export function CodeView({ pane, ...props }: ViewProps & { path: string; pane: number }) {
  const [editor, setEditor] = useState<EditorHandle>();
  useWantedLine(editor, props.session.id, pane, props.path);
  return <Editor {...props} onReady={setEditor} />;
}
