import { t } from "@/base";
import { change, layoutOf } from "./state";
import "./Divider.css";

const LEAST_PART = 0.15;
const KEY_STEP = 0.05;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Divides the room of the pane at `index` and the one before it. */
export function Divider({ session, index, stacked }: { session: string; index: number; stacked: boolean }) {
  const { shares } = layoutOf(session);
  const [before = 1, after = 1] = shares.slice(index - 1);
  const both = before + after;

  function moveTo(part: number) {
    const first = both * Math.min(Math.max(part, LEAST_PART), 1 - LEAST_PART);
    change(session, { shares: [...shares.slice(0, index - 1), first, both - first, ...shares.slice(index + 1)] });
  }

  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent) {
    const line = currentTarget as HTMLElement;
    const from = line.previousElementSibling?.getBoundingClientRect();
    const to = line.nextElementSibling?.getBoundingClientRect();
    if (!line.hasPointerCapture(pointerId) || !from || !to) return;
    moveTo(stacked ? (clientY - from.top) / (to.bottom - from.top) : (clientX - from.left) / (to.right - from.left));
  }

  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label={t("workspace.resize")}
      aria-orientation={stacked ? "horizontal" : "vertical"}
      aria-valuenow={Math.round((100 * before) / both)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      // The pane keeps the focus, and no text is selected.
      onMouseDown={(event) => event.preventDefault()}
      onPointerMove={drag}
      onDblClick={() => moveTo(0.5)}
      onKeyDown={(event) => {
        const step = STEPS[event.key];
        if (step) moveTo(before / both + step * KEY_STEP);
      }}
    />
  );
}
