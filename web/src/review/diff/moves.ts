// Moving through a diff that has no scroll bar of its own, but lies in a page that scrolls.

import { EditorView, keymap } from "@codemirror/view";
import { isFile, rowsField } from "./diffText";

/** The bar that stays above the diff. It follows DiffPanel.css. */
export const BAR_PX = 34;

const scrollerOf = (view: EditorView) => view.dom.closest(".scroller");
const cursorLine = ({ state }: EditorView) => state.doc.lineAt(state.selection.main.head).number;

/** In WebKitGTK, `view.focus()` scrolls the page a moment later. Safari 26 scrolls at once, whatever it is asked. */
export function focusInPlace(view: EditorView): void {
  const scroller = scrollerOf(view);
  const top = scroller?.scrollTop ?? 0;
  view.contentDOM.focus({ preventScroll: true });
  scroller?.scrollTo(0, top);
}

export function goToFile(view: EditorView, anchor: number): void {
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start", yMargin: 0 }) });
  focusInPlace(view);
}

function goToTop(view: EditorView): void {
  view.dispatch({ selection: { anchor: 0 } });
  scrollerOf(view)?.scrollTo(0, 0);
}

/** By whole lines, however they wrap. Above the first is the rest of the page. */
function stepLine(view: EditorView, step: 1 | -1): void {
  const number = Math.min(cursorLine(view) + step, view.state.doc.lines);
  if (number < 1) goToTop(view);
  else view.dispatch({ selection: { anchor: view.state.doc.line(number).from }, scrollIntoView: true });
}

/** The cursor goes along, to the first line in sight. */
function stepPage(view: EditorView, step: 1 | -1): void {
  const scroller = scrollerOf(view);
  scroller?.scrollBy(0, step * (scroller.clientHeight - 2 * BAR_PX));
  view.dispatch({ selection: { anchor: topPosition(view, view.defaultLineHeight) } });
}

export function stepFile(view: EditorView, step: 1 | -1): void {
  const starts = view.state.field(rowsField).flatMap((row, index) => (isFile(row) ? [index + 1] : []));
  const here = cursorLine(view);
  const number = step > 0 ? starts.find((start) => start > here) : starts.filter((start) => start < here).at(-1);
  if (number) goToFile(view, view.state.doc.line(number).from);
  else if (step < 0) goToTop(view);
}

/** Of the line that lies this far below the bar. */
export function topPosition(view: EditorView, belowPx = 0): number {
  const top = (scrollerOf(view)?.getBoundingClientRect().top ?? 0) + BAR_PX + belowPx;
  return view.lineBlockAtHeight(Math.max(top - view.documentTop, 0)).from;
}

const step = (key: string, move: typeof stepLine, way: 1 | -1) => ({
  key,
  run(view: EditorView) {
    move(view, way);
    return true;
  },
});

export const moves = [
  keymap.of([
    step("ArrowDown", stepLine, 1),
    step("ArrowUp", stepLine, -1),
    step("PageDown", stepPage, 1),
    step("PageUp", stepPage, -1),
    step("Space", stepPage, 1),
    step("Home", goToTop, -1),
  ]),
  EditorView.domEventObservers({
    // Before CodeMirror takes the focus in its own way.
    mousedown: (_event, view) => focusInPlace(view),
    // The browser's selection follows the cursor only in a focused view. Left behind, it would pull the cursor back.
    focus: (_event, view) => view.dispatch(),
  }),
  EditorView.scrollMargins.of(() => ({ top: BAR_PX, bottom: 8 })),
];
