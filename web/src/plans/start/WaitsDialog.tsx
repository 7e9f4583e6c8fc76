import { useMemo, useState } from "preact/hooks";
import type { OrderedItem } from "@/api.gen";
import { t } from "@/base";
import { Button, closeDialog, FormDialog, Input, useTask } from "@/ui";
import type { Order } from "../api";
import { ItemLine } from "../ItemLine";
import { followersOf, ranges } from "../order";
import "./WaitsDialog.css";

interface Props {
  item: OrderedItem;
  items: OrderedItem[];
  order: Order;
  onChange: (after: number[]) => void;
}

/** Chooses what one item waits for. What would close a circle cannot be ticked. */
export function WaitsDialog({ item, items, order, onChange }: Props) {
  const task = useTask();
  const [after, setAfter] = useState(order[item.n - 1] ?? []);
  const [words, setWords] = useState("");
  const followers = useMemo(() => followersOf(order, item.n), []);
  const matches = ({ n, text }: OrderedItem) => `${n} ${text}`.toLowerCase().includes(words.trim().toLowerCase());
  const toggle = (n: number) => setAfter(after.includes(n) ? after.filter((each) => each !== n) : [...after, n]);

  function save() {
    closeDialog();
    onChange([...after].sort((a, b) => a - b));
  }

  return (
    <FormDialog title={t("plans.order.waits", { n: item.n })} task={task} action={t("editor.save")} onSubmit={save}>
      <blockquote class="form-quote prose" dir="auto">
        <div class="clamped">{[item.text, item.details].filter(Boolean).join("\n")}</div>
      </blockquote>
      <div class="waits-tools">
        <Input
          aria-label={t("plans.order.find")}
          placeholder={t("plans.order.find")}
          data-autofocus
          value={words}
          onChange={setWords}
        />
        <Button local onClick={() => setAfter([])}>
          {t("plans.order.none")}
        </Button>
        <p class="hint" role="status">
          {after.length > 0 ? t("plans.order.after", { items: ranges(after) }) : t("plans.order.at_once")}
        </p>
      </div>
      <ul class="waits-choices">
        {items
          .filter((other) => other !== item && matches(other))
          .map(({ n, text }) => (
            <li key={n}>
              <label>
                <input
                  type="checkbox"
                  checked={after.includes(n)}
                  disabled={followers.has(n)}
                  onChange={() => toggle(n)}
                />
                <ItemLine n={n} text={text}>
                  {followers.has(n) && <span class="hint">{t("plans.order.later")}</span>}
                </ItemLine>
              </label>
            </li>
          ))}
      </ul>
    </FormDialog>
  );
}
