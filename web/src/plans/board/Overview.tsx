import { GitBranch } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Plan, PlanAgent } from "@/api.gen";
import { onMachine, t } from "@/base";
import { ICONS } from "@/notes/conditions/ConditionChips";
import { sessionOf } from "@/sessions/state";
import { lookOf, stateWords } from "@/sessions/status";
import { CopyCommand, useMachine } from "@/ui";
import { LOOKS } from "../looks";
import { PlanBar } from "../PlanBar";
import { AgentLink } from "./AgentLink";
import "./Overview.css";

function Agent({ agent: { session: id, label, problem } }: { agent: PlanAgent }) {
  const session = sessionOf(id ?? "");
  const machine = useMachine();
  const look = session && lookOf(session);
  return (
    <li class={problem ? "plan-agent troubled" : "plan-agent"}>
      {session ? <AgentLink session={session} /> : <bdi>{onMachine(machine, label)}</bdi>}
      {look && !problem && <look.icon role="img" aria-label={stateWords(session)} data-tone={look.tone} />}
      {problem && <span class="prose">{problem}</span>}
    </li>
  );
}

/** How far a plan has come, where its work lands, and who does it. The children are buttons. */
export function Overview({ plan, children }: { plan: Plan; children: ComponentChildren }) {
  const { icon: Icon, tone } = LOOKS[plan.state];
  return (
    <div class="plan-overview">
      <div class="plan-summary">
        <p role="status">
          <span class="state-pill" data-tone={tone}>
            <Icon />
            {t(`plans.state.${plan.state}`)}
          </span>
          {plan.summary}
        </p>
        <div>{children}</div>
      </div>
      <PlanBar plan={plan} />
      <p class="plan-facts hint">
        <span>
          <GitBranch role="img" aria-label={t("launch.branch")} />
          <CopyCommand command={plan.branch} />
        </span>
        {plan.state === "done" ? (
          t("plans.done")
        ) : (
          <span title={plan.verify ?? undefined}>
            <ICONS.verify role="img" aria-label={t("plans.form.verify")} />
            {plan.verify ? <code class="ellipsis">{plan.verify}</code> : t("plans.unverified")}
          </span>
        )}
      </p>
      <ul class="plan-agents hint" aria-label={t("plans.agents")}>
        {plan.agents.map((agent, index) => (
          <Agent key={index} agent={plan.state === "done" ? { ...agent, problem: null } : agent} />
        ))}
      </ul>
    </div>
  );
}
