import { ExternalLink } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Finish, FinishPreview, FinishStep, Session } from "@/api.gen";
import { attempt, machineOf, onMachine, shortPath, t } from "@/base";
import { Button, closeDialog, Dialog, Field, FormDialog, openDialog, Select, useLookup } from "@/ui";
import { projectsApi } from "../api";
import { TrustWarning } from "../TrustWarning";
import { FinishSteps } from "./FinishSteps";
import { useFinish } from "./useFinish";

const MESSAGE_ROWS = 5;
const isRequest = (report?: Finish) => report?.steps.some(({ name }) => name === "pull_request") ?? false;

/** What has happened so far, and for the other steps what they will do. */
function stepsOf(preview: FinishPreview | undefined, report: Finish | undefined, pr: boolean): FinishStep[] {
  const planned = preview?.steps.filter(({ name }) => name !== (pr ? "merge" : "pull_request")) ?? [];
  if (!report || isRequest(report) !== pr) return planned;
  const hasNewFiles = !report.running && !report.finished && Boolean(preview?.file_count);
  return report.steps.map((step) => {
    const plan = planned.find(({ name }) => name === step.name);
    if (plan && step.name === "commit" && hasNewFiles && step.state !== "failed") return plan;
    return { ...step, message: step.message || (plan?.message ?? "") };
  });
}

/** A remote chooses it, so it must not be a script, a file or another program's link. */
const isWebAddress = (url: string) => /^https?:\/\//i.test(url);

/** While it runs, and once it has finished. */
function ReportDialog({ report, steps }: { report: Finish; steps: FinishStep[] }) {
  const { path, branch, url, running } = report;
  useLayoutEffect(() => document.querySelector<HTMLElement>(".dialog-bar [data-autofocus]")?.focus(), [running]);
  const canStop = steps.some(({ name, state }) => name === "verify" && state === "running");
  return (
    <Dialog label={t(running ? "finish.title" : "finish.done", { branch })}>
      <div class="form">
        <FinishSteps steps={steps} />
      </div>
      <div class="dialog-bar">
        <p class="hint" role="status">
          {running && t("finish.working")}
        </p>
        {canStop && (
          <Button look="quiet" onClick={() => attempt(projectsApi.stopFinish(path))}>
            {t("finish.stop")}
          </Button>
        )}
        {url && isWebAddress(url) && (
          <a class="button plain" href={url} target="_blank" rel="noreferrer">
            <ExternalLink />
            {t("finish.open_request")}
          </a>
        )}
        <Button look={running ? "plain" : "primary"} local data-autofocus onClick={closeDialog}>
          {t("dialog.close")}
        </Button>
      </div>
    </Dialog>
  );
}

function FinishDialog({ folder, onDone }: { folder: string; onDone?: () => void }) {
  const pad = useLookup(folder, () => projectsApi.launchpad(folder));
  const [looked, setLooked] = useState<{ path?: string; value?: FinishPreview; error?: string }>({});
  // The preview is refused once the folder has gone, and a finish that stopped after that can still go on.
  const look = () =>
    projectsApi.finishPreview(folder).then(
      (value) => setLooked({ path: value.path, value }),
      (error: Error) => setLooked(({ path }) => ({ path: path ?? folder, error: error.message })),
    );
  useEffect(() => void look(), []);
  const [edited, setEdited] = useState<string>();
  const [chosen, setChosen] = useState<boolean>();
  const { report, task, start } = useFinish(looked.path, () => look().then(onDone));

  const preview = looked.value;
  const pr = chosen ?? isRequest(report);
  const hasFiles = Boolean(preview?.file_count);
  const message = edited ?? preview?.message ?? "";
  const steps = stepsOf(preview, report, pr);
  const isReady = Boolean(preview || report) && !(hasFiles && !message.trim());
  const showsReport = Boolean(report && (report.finished || (report.running && task.busy)));
  // The dialog opens before its fields are known.
  useLayoutEffect(() => {
    const first = document.querySelector<HTMLElement>("dialog .form [data-autofocus]");
    if (!showsReport) (first ?? document.querySelector<HTMLElement>(".dialog-bar .button"))?.focus();
  }, [Boolean(preview), hasFiles, showsReport]);
  if (report && showsReport) return <ReportDialog report={report} steps={steps} />;

  // Left as it is, the message is made again from the notes, and a pull request's from the commits.
  const submit = () => start(pr, hasFiles ? edited : undefined);
  function onMessageKey(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (isReady) submit();
  }
  function trusted() {
    pad.refresh();
    look();
    task.forgetError();
  }

  const isLoading = !(preview || looked.error);
  return (
    <FormDialog
      title={t("finish.title", {
        branch: onMachine(machineOf(folder), preview?.branch ?? report?.branch ?? shortPath(folder)),
      })}
      task={{ ...task, busy: task.busy || isLoading, error: task.error ?? looked.error }}
      progress={t("worktree.working")}
      action={t(report ? "finish.again" : "finish.action")}
      dismiss={report && t("dialog.close")}
      disabled={!isReady}
      onSubmit={submit}
    >
      {hasFiles && (
        <Field id="finish-message" label={t("finish.message")}>
          <textarea
            id="finish-message"
            class="input finish-message"
            dir="auto"
            data-autofocus
            rows={Math.min(Math.max(message.split("\n").length, 2), MESSAGE_ROWS)}
            value={message}
            onInput={(event) => setEdited(event.currentTarget.value)}
            onKeyDown={onMessageKey}
          />
        </Field>
      )}
      {preview && (
        <Field id="finish-how" label={t("worktree.how")}>
          <Select
            id="finish-how"
            value={pr ? "request" : "merge"}
            options={[
              ["merge", t("finish.how_merge", { parent: preview.parent })],
              ["request", t("finish.how_request")],
            ]}
            onChange={(how) => setChosen(how === "request")}
            focus
          />
        </Field>
      )}
      <TrustWarning launchpad={pad.value} refresh={trusted} />
      {steps.length > 0 && (
        <FinishSteps
          steps={steps}
          files={preview?.files.join(", ")}
          output={report?.verdict === "failed" && isRequest(report) === pr ? report.output : null}
        />
      )}
    </FormDialog>
  );
}

/** `folder` is the worktree, or any folder in it. */
export function openFinish(folder: string, onDone?: () => void): void {
  openDialog(<FinishDialog key={folder} folder={folder} onDone={onDone} />);
}

/** Only a session in a linked worktree can be finished. */
export const finishOf = (session: Session): (() => void) | undefined =>
  session.chips?.worktree ? () => openFinish(session.cwd) : undefined;
