// Reordering the queue with the pointer.
import { followPointer } from "@/ui";

const EDGE = 36;
const SCROLL_STEP = 12;
const WAITING_ROWS = '[data-status="queued"], [data-status="armed"]';

/** The waiting row at this height, or the nearest one. */
function rowAt(list: HTMLElement, y: number): HTMLElement | undefined {
  const rows = [...list.querySelectorAll<HTMLElement>(WAITING_ROWS)];
  return rows.find((row) => row.getBoundingClientRect().bottom > y) ?? rows.at(-1);
}

/** The drag begins once the pointer leaves the row, so its text can still be selected. */
export function dragRow(press: PointerEvent, row: HTMLElement, takePlaceOf: (note: string) => void): void {
  const list = row.parentElement;
  const scroller = row.closest(".scroller");
  if (!list || !scroller || press.button !== 0) return;
  let y = press.clientY;
  let target: HTMLElement | undefined;

  const aim = () => {
    target?.removeAttribute("data-drop");
    target = rowAt(list, y);
    if (!target || target === row) return;
    target.dataset.drop = target.offsetTop < row.offsetTop ? "before" : "after";
  };

  const scrollAtEdges = () => {
    if (over.aborted) return;
    const { top, bottom } = scroller.getBoundingClientRect();
    const direction = Number(y > bottom - EDGE) - Number(y < top + EDGE);
    scroller.scrollTop += direction * SCROLL_STEP;
    if (direction) aim();
    requestAnimationFrame(scrollAtEdges);
  };

  const move = (event: PointerEvent) => {
    y = event.clientY;
    if (!row.hasAttribute("data-dragged")) {
      const { top, bottom } = row.getBoundingClientRect();
      if (y >= top && y <= bottom) return;
      row.setAttribute("data-dragged", "");
      list.setAttribute("data-dragging", "");
      requestAnimationFrame(scrollAtEdges);
    }
    getSelection()?.removeAllRanges();
    aim();
  };

  const end = () => {
    row.removeAttribute("data-dragged");
    list.removeAttribute("data-dragging");
    target?.removeAttribute("data-drop");
  };

  const drop = () => {
    if (target?.dataset.note && target !== row) takePlaceOf(target.dataset.note);
  };

  const over = followPointer({ move, drop, end });
}
