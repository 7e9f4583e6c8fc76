import type { Plan } from "@/api.gen";
import { t } from "@/base";
import { Notice } from "@/ui";
import { plansApi } from "../api";
import { PlanButton } from "./PlanButton";
import "./PlanProblem.css";

/** What stops the whole plan. */
export function PlanProblem({ plan, canGoOn }: { plan: Plan; canGoOn?: boolean }) {
  if (!plan.problem) return null;
  return (
    <div class="plan-problem">
      <Notice tone="danger" title={<span class="prose">{plan.problem}</span>}>
        {canGoOn && (
          <PlanButton title={t("plans.go_on_hint")} change={() => plansApi.goOn(plan.id)}>
            {t("plans.go_on")}
          </PlanButton>
        )}
      </Notice>
    </div>
  );
}
