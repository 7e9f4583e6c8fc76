// Dragging a note with the pointer: to another place in its queue, or onto another tab.
import { followPointer } from "@/ui";

const EDGE = 36;
const SCROLL_STEP = 12;
const WAITING_ROWS = '[data-status="queued"], [data-status="armed"]';

interface Drops {
  /** Follows the pointer. */
  title: string;
  /** Left out for a note that has no place in the order. */
  takePlaceOf?: (note: string) => void;
  /** What a drop does, for each tab that takes the note. */
  onTab: (tab: string) => (() => unknown) | undefined;
}

/** The waiting row of this owner at this height, or the nearest one. */
function rowAt(list: HTMLElement, y: number, owner?: string): HTMLElement | undefined {
  const rows = [...list.querySelectorAll<HTMLElement>(WAITING_ROWS)].filter(({ dataset }) => dataset.owner === owner);
  return rows.find((row) => row.getBoundingClientRect().bottom > y) ?? rows.at(-1);
}

function isInside(element: Element, x: number, y: number): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** The drag begins once the pointer leaves the row, so its text can still be selected. */
export function dragRow(press: PointerEvent, row: HTMLElement, { title, takePlaceOf, onTab }: Drops): void {
  const list = row.parentElement;
  const [scroller, side] = [row.closest(".scroller"), document.querySelector(".side")];
  if (!list || !scroller || !side || press.button !== 0) return;
  let { clientX: x, clientY: y } = press;
  let target: HTMLElement | undefined;
  const ghost = Object.assign(document.createElement("bdi"), { className: "drag-ghost floating ellipsis" });
  ghost.textContent = title;

  const aim = () => {
    target?.removeAttribute("data-drop");
    if (isInside(side, x, y)) {
      const tab = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-tab]");
      target = tab?.dataset.tab && onTab(tab.dataset.tab) ? tab : undefined;
      if (target) target.dataset.drop = "into";
    } else {
      target = takePlaceOf && rowAt(list, y, row.dataset.owner);
      if (target && target !== row) target.dataset.drop = target.offsetTop < row.offsetTop ? "before" : "after";
    }
  };

  const scrollAtEdges = () => {
    if (over.aborted) return;
    const scrolled = (isInside(side, x, y) && side.querySelector(".tabs-scroller")) || scroller;
    const { top, bottom, height } = scrolled.getBoundingClientRect();
    const edge = Math.min(EDGE, height / 8);
    const direction = Number(y > bottom - edge) - Number(y < top + edge);
    scrolled.scrollTop += direction * SCROLL_STEP;
    if (direction) aim();
    requestAnimationFrame(scrollAtEdges);
  };

  const move = (event: PointerEvent) => {
    ({ clientX: x, clientY: y } = event);
    if (!row.hasAttribute("data-dragged")) {
      if (isInside(row, x, y)) return;
      row.setAttribute("data-dragged", "");
      list.setAttribute("data-dragging", "");
      document.body.append(ghost);
      requestAnimationFrame(scrollAtEdges);
    }
    ghost.style.translate = `${x}px ${y}px`;
    getSelection()?.removeAllRanges();
    aim();
  };

  const end = () => {
    ghost.remove();
    row.removeAttribute("data-dragged");
    list.removeAttribute("data-dragging");
    target?.removeAttribute("data-drop");
  };

  const drop = () => {
    const { tab, note } = target?.dataset ?? {};
    if (tab) onTab(tab)?.();
    else if (note && target !== row) takePlaceOf?.(note);
  };

  const over = followPointer({ move, drop, end });
}
