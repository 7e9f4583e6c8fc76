import { CircleCheck, ListChecks } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { focusPage, KEYS, plural, t } from "@/base";
import { Button, Empty, Gaps, type Part, Shortcut } from "@/ui";
import type { Tour } from "./tour";

/** A result that arrives now is offered and not opened, since a key may be on its way. */
export function TourEnd({ tour, parts, leave }: { tour: Tour; parts: Part<unknown>[]; leave(): void }) {
  const [total, open] = [tour.notes.value.length, tour.open.length];
  useLayoutEffect(focusPage, [open > 0]);
  return (
    <div class="scroller tour-end">
      <div class="page-width">
        <Gaps parts={parts} />
      </div>
      {open > 0 ? (
        <Empty title={plural("tour.left", open)} text={t("tour.left_body")}>
          <Button look="primary" icon={ListChecks} local data-page-focus onClick={() => tour.goOn()}>
            {t("review.go_on")}
            <Shortcut keys={KEYS.enter} />
          </Button>
        </Empty>
      ) : (
        <Empty icon={CircleCheck} title={t(total > 0 ? "tour.end" : "tour.empty")} text={t("tour.empty_body")}>
          <Button local data-page-focus onClick={leave}>
            {t("dialog.close")}
            <Shortcut keys={KEYS.escape} />
          </Button>
        </Empty>
      )}
    </div>
  );
}
