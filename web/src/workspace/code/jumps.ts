// Going to a line by its words, or to a symbol or heading.

import { ensureSyntaxTree, syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { showToast, t } from "@/base";
import { pickTarget, type Target } from "@/ui/code/targets";

const MAX_LABEL = 300;
const PARSE_MS = 1000;
const HEADING = /^(?:ATX|Setext)Heading(\d)$/;
/** The grammars' names for what belongs in an outline. */
const SYMBOL =
  /^((Function|Class|Method|Interface|Enum|TypeAlias|Namespace|Constructor)(Definition|Declaration)|(Function|Struct|Enum|Trait|Impl|Mod|Type)Item|(Function|Method|Type)Decl|RuleSet)$/;
/** These belong there only at the top: constants and keys. */
const TOP_SYMBOL = /^(VariableDeclaration|Property|Pair|(Class|Struct|Enum)Specifier)$/;
/** For languages that are highlighted without a tree. */
const DEFINING_LINE =
  /^\s*((\w+\s+)*(def|class|module|func|fun|function|struct|interface|enum|protocol)\s+\w|\w+\(\)\s*\{|\[+[\w."-]+\]+\s*$)/;

function lineAt(state: EditorState, position: number, depth = 0): Target {
  const { text, from, number } = state.doc.lineAt(position);
  const indent = text.length - text.trimStart().length;
  return { label: text.trim().slice(0, MAX_LABEL), position: from + indent, line: number, depth };
}

function linesOf(state: EditorState): Target[] {
  return Array.from({ length: state.doc.lines }, (_, index) => lineAt(state, state.doc.line(index + 1).from));
}

function symbolsOf(state: EditorState): Target[] {
  const found = new Map<number | undefined, Target>();
  const around: number[] = [];
  (ensureSyntaxTree(state, state.doc.length, PARSE_MS) ?? syntaxTree(state)).iterate({
    enter({ name, from, to }) {
      while ((around.at(-1) ?? Number.POSITIVE_INFINITY) <= from) around.pop();
      const level = HEADING.exec(name)?.[1];
      const isSymbol = level || SYMBOL.test(name) || (around.length === 0 && TOP_SYMBOL.test(name));
      if (!isSymbol) return true;
      // A Java method's node starts at its annotations.
      const skipped = /^(@.*\n\s*)*/.exec(state.sliceDoc(from, Math.min(to, from + MAX_LABEL)))?.[0].length ?? 0;
      const target = lineAt(state, from + skipped, level ? Number(level) - 1 : around.length);
      target.label = level ? target.label.replace(/^#+\s*/, "") : target.label.replace(/\s*[{:]$/, "");
      if (!found.has(target.line)) found.set(target.line, target);
      around.push(to);
      return true;
    },
  });
  return found.size > 0 ? [...found.values()] : linesOf(state).filter(({ label }) => DEFINING_LINE.test(label));
}

export function searchLines(view: EditorView): void {
  pickTarget(view, t("code.search_lines"), linesOf(view.state));
}

export function showOutline(view: EditorView): void {
  const symbols = symbolsOf(view.state);
  if (symbols.length > 0) pickTarget(view, t("code.outline"), symbols);
  else showToast({ text: t("code.no_outline") });
}
