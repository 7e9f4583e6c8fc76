import { History, Play } from "lucide-preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { memoryLoaded, plural, showToast, t } from "@/base";
import { projectsApi } from "@/projects/api";
import { isPath } from "@/projects/paths";
import { TrustWarning } from "@/projects/TrustWarning";
import { Button, Notice, PageFrame, useLookup, useTask, useWindowEvent } from "@/ui";
import { plansApi } from "../api";
import { sharedChanged } from "../refresh";
import { openBoard, updatePlan } from "../state";
import { asRequest, change, form, spend } from "./form";
import { OrderList } from "./OrderList";
import { PlanFields } from "./PlanFields";
import { StartBar } from "./StartBar";

const TYPING_PAUSE_MS = 300;

/** The form for a plan, with the order that was understood. Only what has been previewed can be started. */
function StartForm() {
  const task = useTask();
  const filled = form.value;
  const directory = filled.directory ?? "";
  const pad = useLookup(isPath(directory) ? directory : null, () => projectsApi.launchpad(directory));
  // The preset that is shown, also where a plan that goes on had another.
  const request = asRequest({ ...filled, preset: filled.preset || (pad.value?.default_preset ?? "") });
  const ask = async () => request && { source: [request.file, request.text], ...(await plansApi.preview(request)) };
  // Trust decides whether the project's verify command counts.
  const question = request && JSON.stringify([request, pad.value?.untrusted?.digest]);
  const lookup = useLookup(question, ask, TYPING_PAUSE_MS);
  const preview = lookup.value ?? undefined;
  const isOfThisPlan = preview?.source[0] === request?.file && preview?.source[1] === request?.text;
  const error = task.error ?? lookup.error;

  useLayoutEffect(() => document.querySelector<HTMLElement>(".plan-text")?.focus(), []);
  // The user may be back from editing the plan's file.
  useWindowEvent("focus", lookup.refresh);
  useEffect(task.forgetError, [filled]);

  const start = () =>
    task.run(async (isShown) => {
      if (!request) return;
      const plan = await plansApi.start(request);
      spend(filled);
      updatePlan(plan);
      sharedChanged(`plan:${plan.id}`);
      const news = plan.warnings.filter((warning) => !preview?.warnings.includes(warning));
      if (news.length > 0) showToast({ text: news.join(" "), failed: true });
      else if (!isShown()) showToast({ text: t("plans.started", { title: plan.title }) });
      if (isShown()) openBoard(plan.id);
    });

  const footer = (
    <StartBar error={error} warnings={preview?.warnings ?? []} busy={task.busy}>
      {lookup.error && filled.order && (
        <Button local onClick={() => change({ order: null })}>
          {t("plans.order.reset")}
        </Button>
      )}
      <Button
        look="primary"
        icon={Play}
        disabled={!preview || !lookup.current}
        aria-disabled={task.busy}
        onClick={start}
      >
        {preview?.plan
          ? t("plans.go_on")
          : preview
            ? plural("plans.form.start", preview.items.length)
            : t("launch.start")}
      </Button>
    </StartBar>
  );

  return (
    <PageFrame title={t("plans.new")} about={t("plans.form.about")} bottom={footer}>
      <PlanFields pad={pad} preview={preview} />
      <TrustWarning launchpad={pad.value} refresh={pad.refresh} />
      {preview?.plan && (
        <Notice tone="neutral" icon={History} title={t("plans.form.known")}>
          <Button local onClick={() => preview.plan && openBoard(preview.plan)}>
            {t("plans.open")}
          </Button>
        </Notice>
      )}
      {preview && preview.items.length > 0 && (
        <OrderList
          preview={preview}
          edited={filled.order}
          onChange={isOfThisPlan ? (order) => change({ order }) : undefined}
        />
      )}
    </PageFrame>
  );
}

/** A change before the kept form is here would replace it. */
export const StartPage = () => (memoryLoaded.value ? <StartForm /> : null);
