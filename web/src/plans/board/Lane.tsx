import { useState } from "preact/hooks";
import type { PlanItem } from "@/api.gen";
import { t } from "@/base";
import { Button } from "@/ui";
import { LOOKS } from "../looks";
import { ItemRow } from "./ItemRow";
import { StuckItem } from "./StuckItem";
import "./Lane.css";

/** Of the long lanes, so that those under them stay in reach. */
const FIRST_ITEMS = 12;
const LONG = ["waiting", "landed", "skipped"];

interface Props {
  plan: string;
  state: PlanItem["state"];
  items: PlanItem[];
  settled: Set<number>;
}

/** A board's items of one state. */
export function Lane({ plan, state, items, settled }: Props) {
  const [all, setAll] = useState(false);
  if (items.length === 0) return null;
  const { icon: Icon, tone } = LOOKS[state];
  const title = t(`plans.state.${state}`);
  const isLong = LONG.includes(state) && items.length > FIRST_ITEMS;
  const shown = isLong && !all ? items.slice(0, FIRST_ITEMS) : items;
  return (
    <div class="lane">
      <h2 data-tone={tone}>
        <Icon />
        {title} <span class="hint">{items.length}</span>
      </h2>
      <ol aria-label={title}>
        {shown.map((item) =>
          state === "needs_you" ? (
            <StuckItem key={item.note} plan={plan} item={item} />
          ) : (
            <ItemRow key={item.note} item={item} settled={settled} />
          ),
        )}
      </ol>
      {isLong && (
        <Button look="quiet" local onClick={() => setAll(!all)}>
          {t(all ? "text.less" : "plans.show_all")}
        </Button>
      )}
    </div>
  );
}
