import { useSignalEffect } from "@preact/signals";
import { Circle, CircleCheck, CircleDot, CircleMinus, X } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { DemoProgress } from "@/api.gen";
import { commandById, focusHome, focusPage, get, pageId, readStored, showToast, t, writeStored } from "@/base";
import { canReview } from "@/notes/results/reviewing";
import { queues } from "@/notes/state";
import { lastDecided } from "@/review/state";
import { goToTab } from "@/sessions/navigation";
import { selectedTab } from "@/sessions/selection";
import { IDEABOX, sessionStates } from "@/sessions/state";
import { Button, Phrase, useFetched } from "@/ui";
import { changeGuide, guide, scene } from "./demo/state";
import { isOver, type Step, stepsOf } from "./demo/steps";
import "./DemoGuide.css";

function StepButton({ step, isCurrent }: { step: Step; isCurrent: boolean }) {
  const mark = step.state === "done" || step.state === "gone" ? step.state : "to_do";
  const Icon = { done: CircleCheck, gone: CircleMinus, to_do: isCurrent ? CircleDot : Circle }[mark];
  return (
    <li data-state={step.state} aria-current={isCurrent ? "step" : undefined}>
      <button type="button" onClick={step.go}>
        <Icon role="img" aria-label={t(`demo.${mark}`)} />
        <span class="ellipsis">{t(`demo.${step.name}`)}</span>
      </button>
    </li>
  );
}

function close(): void {
  changeGuide({ closed: true });
  showToast({ text: t("demo.closed"), undo: async () => changeGuide({ closed: false }), local: true });
  focusHome();
  focusPage();
}

function Guide() {
  const [progress] = useFetched(() => get<DemoProgress>("demo"), [queues.value, sessionStates(null)]);
  if (!progress) return null;
  const steps = stepsOf(progress);
  const left = steps.filter((step) => !isOver(step));
  // The guide follows the user, so the steps can be done in any order.
  const current = left.find((step) => step.isHere) ?? left[0];
  const justDone = steps.find((step) => step.state === "done" && step.isHere);
  const words = [justDone?.outcome, current?.text ?? t("demo.end")];
  return (
    <section class="demo-guide page-width" aria-label={t("demo.title")}>
      <ol>
        {steps.map((step) => (
          <StepButton key={step.name} step={step} isCurrent={step === current} />
        ))}
      </ol>
      <Button icon={X} label={t("demo.close")} local onClick={close} />
      <div class="demo-next">
        <p role="status">
          <Phrase text={words.filter(Boolean).join(" ")} />
        </p>
        {current && !(current.isHere && (current.state === "waiting" || current.name === "review")) && (
          <Button onClick={current.go}>{t(`demo.${current.name}.go`)}</Button>
        )}
        {!current && progress.has_git && pageId.value !== "plans" && (
          <Button onClick={() => commandById("page.plans")?.run()}>{t("demo.plan")}</Button>
        )}
      </div>
    </section>
  );
}

/** Under the page, never over it. */
export function DemoGuide() {
  const busy = scene.value?.busy;
  // Once in each window or browser, whatever address it came by.
  useLayoutEffect(() => {
    if (!busy || readStored("demo", null) === busy) return;
    writeStored("demo", busy);
    if (selectedTab.value === IDEABOX && !pageId.value) goToTab(busy);
  }, [busy]);
  useSignalEffect(() => {
    const note = lastDecided.value;
    if (note && canReview(note) && scene.value && !guide.peek().reviewed) changeGuide({ reviewed: true });
  });
  return busy && !guide.value.closed ? <Guide /> : null;
}
