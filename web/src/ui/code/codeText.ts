// What every view of code shares. It is not in ui/index.ts, so that CodeMirror loads only with such a view.

import { defaultKeymap } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  type KeyBinding,
  keymap,
} from "@codemirror/view";
import "./codeText.css";

export const bound = (key: string, action: () => unknown): KeyBinding => ({
  key,
  run() {
    action();
    return true;
  },
});

export const codeText = (label: string): Extension => [
  highlightSpecialChars(),
  highlightActiveLine(),
  drawSelection(),
  // Ctrl+Enter sends.
  keymap.of(defaultKeymap.filter(({ key }) => key !== "Mod-Enter")),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

export function goTo(view: EditorView, position: number): void {
  const anchor = Math.min(Math.max(position, 0), view.state.doc.length);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}
