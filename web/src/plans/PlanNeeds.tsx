import { Group } from "@/attention/Group";
import { t } from "@/base";
import { Button } from "@/ui";
import { PlanProblem } from "./board/PlanProblem";
import { StuckItem } from "./board/StuckItem";
import { needyPlans, openBoard, stuckItems } from "./state";

/** The plans' part of Needs you. */
export function PlanNeeds() {
  return (
    <>
      {needyPlans.value.map((plan) => (
        <Group
          key={plan.id}
          title={`${t("plans.form.plan")} · ${plan.title}`}
          action={
            <Button look="quiet" local onClick={() => openBoard(plan.id)}>
              {t("plans.open")}
            </Button>
          }
        >
          <PlanProblem plan={plan} canGoOn />
          <ol aria-label={plan.title}>
            {stuckItems(plan).map((item) => (
              <StuckItem key={item.note} plan={plan.id} item={item} />
            ))}
          </ol>
        </Group>
      ))}
    </>
  );
}
