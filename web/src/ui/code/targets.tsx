import type { EditorView } from "@codemirror/view";
import fuzzysort from "fuzzysort";
import { openDialog } from "../Dialog";
import { type Found, MAX_SHOWN, Picker } from "../Picker";
import { goTo } from "./codeText";

const MAX_UNASKED = 500;

export interface Target {
  label: string;
  position: number;
  line?: number;
  depth?: number;
}

export function pickTarget(view: EditorView, label: string, targets: Target[], go = goTo): void {
  const snapshot = fuzzysort.snapshot(targets, { key: "label" });
  const unasked = targets.filter((target) => target.label).slice(0, MAX_UNASKED);
  const row = (target: Target): Found => ({
    label: target.label,
    marks: <span class="picker-detail picker-line">{target.line}</span>,
    run: () => go(view, target.position),
  });
  function find(typed: string): Found[] {
    if (!typed) return unasked.map((target) => ({ ...row(target), depth: target.depth }));
    const numbered = targets.filter(({ line }) => `:${line}` === typed);
    const best = fuzzysort.go(typed, snapshot, { limit: MAX_SHOWN, threshold: 0 });
    return [...numbered.map(row), ...best.map(({ obj, indexes }) => ({ ...row(obj), hits: indexes }))];
  }
  openDialog(<Picker key={label} label={label} find={find} />);
}
