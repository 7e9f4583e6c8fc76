import { useLayoutEffect } from "preact/hooks";
import { fileName, focusPage, isAway, machineOf, onMachine, showPage, t } from "@/base";
import { sessionStates } from "@/sessions/state";
import { AwayNotice, Notice, Progress } from "@/ui";
import { reviewApi } from "./api";
import { DiffPanel, useRows } from "./diff/DiffPanel";
import { LeftOut } from "./diff/LeftOut";
import { ReviewFrame } from "./ReviewFrame";
import { branchShown } from "./state";
import { useLatest } from "./useLatest";

/** All that a worktree has changed against its parent branch, committed or not. */
export function BranchPage() {
  const { path, from } = branchShown.value;
  const machine = machineOf(path);
  const { answer, error } = useLatest(machine, () => reviewApi.branchChanges(path), [path, sessionStates(machine)]);
  const rows = useRows(answer?.changes);
  const [title, parent] = [onMachine(machine, answer?.branch ?? fileName(path)), answer?.parent ?? ""];
  const label = t("branch.label", { parent });
  useLayoutEffect(focusPage, []);
  return (
    <ReviewFrame title={title} facts={answer && <bdi class="ellipsis">{label}</bdi>} leave={() => showPage(from)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <section class="scroller review-body" aria-label={title} tabIndex={0} data-page-focus>
        <AwayNotice machine={machine} missing={!answer} />
        {error && <Notice tone="danger" role="alert" title={error} />}
        {!answer && !error && !isAway(machine) && <Progress>{t("review.loading")}</Progress>}
        {answer && rows.length === 0 && <p class="review-nothing">{t("branch.none", { parent })}</p>}
        {answer && rows.length > 0 && <DiffPanel label={label} changes={answer.changes} rows={rows} />}
        <LeftOut paths={answer?.changes.left_out ?? []} />
      </section>
    </ReviewFrame>
  );
}
