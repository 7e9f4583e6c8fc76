// What the editor and the diff share: colours, keys, and a place that is kept.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorSelection, type Extension, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { withCommandKey } from "@/base";
import { codeText } from "@/ui/code/codeText";
import type { Place, ViewActions } from "../view";

const MAX_SPOTS = 30;
const PAGE_SHARE = 0.9;

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], color: "var(--syntax-keyword)" },
  { tag: [tags.string, tags.regexp, tags.monospace, tags.inserted], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape], color: "var(--attention)" },
  { tag: [tags.typeName, tags.className, tags.attributeName], color: "var(--syntax-type)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--working)" },
  { tag: [tags.definition(tags.propertyName), tags.link, tags.url], color: "var(--working)" },
  { tag: [tags.comment, tags.meta, tags.quote], color: "var(--text-soft)" },
  { tag: [tags.invalid, tags.deleted], color: "var(--danger)" },
  { tag: tags.heading, color: "var(--working)", fontWeight: "600" },
  { tag: tags.strong, fontWeight: "600" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
]);

export const basics = (label: string): Extension => [
  syntaxHighlighting(colours),
  codeText(label),
  EditorView.domEventObservers({
    // Outside a text field, the page takes a character for the start of a note, and Esc for a step out.
    keydown(event) {
      if (!withCommandKey(event) && !event.altKey) event.stopPropagation();
    },
  }),
];

type Spot = [name: string, anchor: number, head: number, top: number];

/** A view that starts with the cursor and scroll position that `place` has under this name, and keeps them there. */
export function openView(parent: HTMLElement | null, place: Place, name: string, doc: Text | string, own: Extension) {
  const spots = () => place.get<Spot[]>("spots") ?? [];
  const [, ...kept] = spots().find(([other]) => other === name) ?? [name];
  let [anchor = 0, head = 0, top = 0] = kept.map((position) => Math.min(position, doc.length));
  const store = () => {
    const others = spots().filter(([other]) => other !== name);
    place.set("spots", [[name, anchor, head, top], ...others].slice(0, MAX_SPOTS));
  };
  const keeping = [
    EditorView.updateListener.of(({ state, selectionSet, docChanged, changes }) => {
      if (!selectionSet && !docChanged) return;
      ({ anchor, head } = state.selection.main);
      top = changes.mapPos(top);
      store();
    }),
    EditorView.domEventObservers({
      scroll(_, view) {
        if (view.scrollDOM.clientHeight === 0) return;
        top = view.lineBlockAtHeight(view.scrollDOM.scrollTop).from;
        store();
      },
    }),
  ];
  const scrollTo = top > 0 ? EditorView.scrollIntoView(top, { y: "start", yMargin: 0 }) : undefined;
  const selection = EditorSelection.single(anchor, head);
  return new EditorView({ parent: parent ?? undefined, doc, selection, scrollTo, extensions: [own, keeping] });
}

export function movesOf(view: EditorView): Pick<ViewActions, "focus" | "scrollBy"> {
  return {
    focus: () => view.focus(),
    scrollBy(amount, unit) {
      const step = unit === "line" ? view.defaultLineHeight : view.scrollDOM.clientHeight * PAGE_SHARE;
      view.scrollDOM.scrollBy(0, amount * step);
    },
  };
}
