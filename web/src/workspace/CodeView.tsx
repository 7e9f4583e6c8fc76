import { useState } from "preact/hooks";
import type { EditorHandle } from "./code/Editor";
import { Editor } from "./code/Editor";
import { useWantedLine } from "./useWantedLine";
import type { ViewProps } from "./view";

export function CodeView({ pane, ...props }: ViewProps & { path: string; pane: number }) {
  const [editor, setEditor] = useState<EditorHandle>();
  useWantedLine(editor, props.session.id, pane, props.path);
  return <Editor {...props} onReady={setEditor} />;
}
