import { Pencil } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { OrderedItem, PlanPreview } from "@/api.gen";
import { t } from "@/base";
import { Button, openDialog, stepThroughFound } from "@/ui";
import type { Order } from "../api";
import { ItemLine } from "../ItemLine";
import { ranges, stepsOf } from "../order";
import { WaitsDialog } from "./WaitsDialog";
import "./OrderList.css";

interface Props {
  preview: PlanPreview;
  /** In place of the one that was understood. */
  edited: Order | null;
  /** Not given while the order cannot be changed. */
  onChange?: (order: Order | null) => void;
}

const rowId = (n: number) => `order-${n}`;

/** The order in steps, with what each item waits for. */
export function OrderList({ preview: { items, ticked }, edited, onChange }: Props) {
  const order = edited?.length === items.length ? edited : items.map(({ after }) => after);
  // The focus follows an item into its new step.
  const changed = useRef(0);
  useLayoutEffect(() => {
    document.getElementById(rowId(changed.current))?.focus();
    changed.current = 0;
  }, [edited]);

  // Tab stops at one row, and the arrow keys reach the others.
  const [visited, setVisited] = useState(1);

  function edit(item: OrderedItem) {
    if (!onChange) return;
    const save = (after: number[]) => {
      changed.current = item.n;
      onChange(order.map((old, index) => (index === item.n - 1 ? after : old)));
    };
    openDialog(<WaitsDialog key={item.n} item={item} items={items} order={order} onChange={save} />);
  }

  function row(n: number) {
    const [item, after = []] = [items[n - 1], order[n - 1]];
    if (!item) return null;
    return (
      <li key={n}>
        <button
          type="button"
          id={rowId(n)}
          class="order-row"
          title={onChange && t("plans.order.change", { n })}
          tabIndex={n === Math.min(visited, items.length) ? 0 : -1}
          onFocus={() => setVisited(n)}
          aria-haspopup="dialog"
          aria-disabled={!onChange}
          onClick={() => edit(item)}
          onKeyDown={(event) => stepThroughFound(event, ".order-row")}
        >
          <ItemLine n={n} text={item.text}>
            <span class="hint">
              {after.length > 0 ? t("plans.order.after", { items: ranges(after) }) : t("plans.order.at_once")}
            </span>
          </ItemLine>
          <Pencil />
        </button>
      </li>
    );
  }

  return (
    <div class="group plan-order">
      <div class="group-title">
        <h2>
          {t("plans.order")} {ticked > 0 && <span class="hint">{t("plans.form.ticked", { count: ticked })}</span>}
        </h2>
        {edited && (
          <Button look="quiet" local onClick={() => onChange?.(null)}>
            {t("plans.order.reset")}
          </Button>
        )}
      </div>
      <ol class="card" aria-label={t("plans.order")}>
        {stepsOf(order).map((step, index) => (
          <li key={index} class="order-step">
            <p>
              {t("plans.order.step", { number: index + 1 })}{" "}
              {step.length > 1 && <span class="hint">{t("plans.order.together", { count: step.length })}</span>}
            </p>
            <ul>{step.map(row)}</ul>
          </li>
        ))}
      </ol>
    </div>
  );
}
