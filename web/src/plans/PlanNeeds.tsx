import { Group } from "@/attention/Group";
import { machineOf, t } from "@/base";
import { Button, OnMachine } from "@/ui";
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
          title={[t("plans.form.plan"), machineOf(plan.directory), plan.title].filter(Boolean).join(" · ")}
          action={
            <Button look="quiet" local onClick={() => openBoard(plan.id)}>
              {t("plans.open")}
            </Button>
          }
        >
          <OnMachine name={machineOf(plan.directory)}>
            <PlanProblem plan={plan} canGoOn />
            <ol aria-label={plan.title}>
              {stuckItems(plan).map((item) => (
                <StuckItem key={item.note} plan={plan.id} item={item} />
              ))}
            </ol>
          </OnMachine>
        </Group>
      ))}
    </>
  );
}
