import { signal } from "@preact/signals";
import { followPointer } from "@/ui";
import { placeTab, stepTab } from "./navigation";
import { IDEABOX, tabs } from "./state";

const WHEEL_STEP_PX = 40;
const DRAG_START_PX = 6;
let wheeled = 0;

/** The wheel steps through the tabs, unless there are more than fit: then it has to scroll them. */
export function onTabWheel(event: WheelEvent): void {
  const list = event.currentTarget as HTMLElement;
  if (event.ctrlKey || list.scrollHeight > list.clientHeight) return;
  event.preventDefault();
  // A touchpad sends many small steps.
  wheeled += (event.deltaY || event.deltaX) * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : WHEEL_STEP_PX);
  if (Math.abs(wheeled) < WHEEL_STEP_PX) return;
  stepTab(Math.sign(wheeled));
  wheeled = 0;
}

export const dragged = signal<{ tab: string; over: string } | null>(null);

export function dragTab(tab: string, press: PointerEvent): void {
  if (press.button !== 0 || press.pointerType === "touch" || tab === IDEABOX) return;

  function move({ clientX, clientY }: PointerEvent) {
    if (!dragged.value && Math.hypot(clientX - press.clientX, clientY - press.clientY) < DRAG_START_PX) return;
    const under = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-tab]");
    under?.scrollIntoView({ block: "nearest" });
    dragged.value = { tab, over: under?.dataset.tab ?? dragged.value?.over ?? tab };
  }
  function end() {
    dragged.value = null;
  }
  function drop() {
    if (dragged.value) placeTab(tab, Math.max(1, tabs.value.indexOf(dragged.value.over)));
  }

  followPointer({ move, drop, end });
}

/** How a tab takes part in the drag: it is the one that moves, or that one lands before or after it. */
export function dragRole(tab: string): "moving" | "before" | "after" | undefined {
  const drag = dragged.value;
  if (drag?.tab === tab) return "moving";
  if (drag?.over !== tab) return undefined;
  return tab !== IDEABOX && tabs.value.indexOf(tab) < tabs.value.indexOf(drag.tab) ? "before" : "after";
}
