import { FileDiff, Play, RotateCcw, SkipForward } from "lucide-preact";
import type { PlanItem } from "@/api.gen";
import { plural, t } from "@/base";
import { openReview } from "@/notes/results/reviewing";
import { sessionOf } from "@/sessions/state";
import { Button } from "@/ui";
import { plansApi } from "../api";
import { ItemLine } from "../ItemLine";
import { ranges } from "../order";
import { AgentLink } from "./AgentLink";
import { PlanButton } from "./PlanButton";
import "./ItemRow.css";

const ICONS = { go_on: Play, retry: RotateCcw, skip: SkipForward };

interface Props {
  item: PlanItem;
  /** The items that nothing waits for any more. */
  settled: Set<number>;
}

function Wait({ item, settled }: Props) {
  if (item.held_by.length > 0) {
    return (
      <span class="fact" data-tone="attention">
        {t("plans.held_by", { items: ranges(item.held_by) })}
      </span>
    );
  }
  const after = item.after.filter((n) => !settled.has(n));
  return <span>{after.length > 0 ? t("plans.order.after", { items: ranges(after) }) : t("plans.next")}</span>;
}

export function ItemRow({ item, settled }: Props) {
  const { n, text, note, state, retries, verified, actions } = item;
  const session = state === "running" || state === "verifying" ? sessionOf(item.session ?? "") : undefined;
  const hasGoneOut = state === "landed" || (state !== "waiting" && item.session !== null);
  return (
    <li class="item-row">
      <ItemLine n={n} text={text}>
        <span class="facts">
          {state === "waiting" && <Wait item={item} settled={settled} />}
          {retries > 0 && <span>{plural("plans.retries", retries)}</span>}
          {state === "landed" && !verified && (
            <span class="fact" data-tone="attention">
              {t("plans.unverified")}
            </span>
          )}
          {session && (
            <span class="fact">
              <AgentLink session={session} />
            </span>
          )}
        </span>
      </ItemLine>
      {actions.map((action) => (
        <PlanButton
          key={action}
          icon={ICONS[action]}
          label={t(`plans.action.${action}`)}
          title={`${t(`plans.action.${action}`)} · ${t(`plans.hint.${action}`)}`}
          data-action={action}
          change={() => plansApi.act(note, action)}
        />
      ))}
      {hasGoneOut && <Button icon={FileDiff} label={t("plans.review", { n })} onClick={() => openReview(note)} />}
    </li>
  );
}
