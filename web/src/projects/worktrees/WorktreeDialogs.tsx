import { useState } from "preact/hooks";
import type { Created, Merged, Removal, Worktree } from "@/api.gen";
import { shortPath, showToast, t } from "@/base";
import { Checkbox, closeDialog, Field, FormDialog, openDialog, Phrase, Select, useLookup, useTask } from "@/ui";
import { projectsApi } from "../api";
import { LinesNotice } from "../LinesNotice";
import { TrustWarning } from "../TrustWarning";
import { AbortDialog } from "./AbortDialog";
import { asWorktree, BranchFields, NO_BRANCH } from "./BranchFields";

export const nameOf = (worktree: Worktree): string => worktree.branch ?? shortPath(worktree.path);

export function CreateDialog({ path, onDone }: { path: string; onDone: (created: Created) => void }) {
  const [form, setForm] = useState(NO_BRANCH);
  const pad = useLookup(path, () => projectsApi.launchpad(path));
  const task = useTask();
  const create = () => task.finish(() => projectsApi.createWorktree(path, asWorktree(form)).then(onDone));
  return (
    <FormDialog
      title={t("worktree.new")}
      task={task}
      progress={t("worktree.making")}
      action={t("worktree.create")}
      disabled={!form.branch.trim()}
      onSubmit={create}
    >
      <BranchFields
        path={path}
        launchpad={pad.value}
        form={form}
        onChange={(changes) => setForm((last) => ({ ...last, ...changes }))}
      />
      <TrustWarning launchpad={pad.value} refresh={pad.refresh} />
    </FormDialog>
  );
}

interface Props {
  worktree: Worktree;
  onDone: () => void;
}

export function MergeDialog({ worktree, targets, onDone }: Props & { targets: string[] }) {
  const { path } = worktree;
  const [into, setInto] = useState(targets.find((name) => name === worktree.parent) ?? targets[0] ?? "");
  const [how, setHow] = useState("merge");
  const [result, setResult] = useState<Merged>();
  const pad = useLookup(path, () => projectsApi.launchpad(path));
  const task = useTask();
  const rebase = how === "rebase";
  const stuck = result !== undefined && result.conflicts.length > 0;
  const names = { branch: nameOf(worktree), into };

  const abort = () => openDialog(<AbortDialog path={path} onDone={onDone} />);
  const submit = () =>
    task.run(async (isShown) => {
      const answer = await projectsApi.merge(path, into, rebase).finally(onDone);
      if (isShown() && !answer.merged) return setResult(answer);
      showToast({ text: answer.message, failed: !answer.merged });
      if (isShown()) closeDialog();
    });

  return (
    <FormDialog
      title={t("worktree.merge_title", names)}
      task={task}
      progress={t("worktree.working")}
      action={t(stuck ? "worktree.abort" : rebase ? "worktree.rebase" : "worktree.merge")}
      dismiss={stuck ? t("worktree.resolve") : undefined}
      danger={stuck}
      disabled={!into}
      onSubmit={stuck ? abort : submit}
    >
      {!stuck && (
        <>
          <Field id="merge-into" label={t("worktree.into")}>
            <Select
              id="merge-into"
              value={into}
              options={targets.map((name) => [name, name])}
              onChange={setInto}
              focus
            />
          </Field>
          <Field id="merge-how" label={t("worktree.how")}>
            <Select
              id="merge-how"
              value={how}
              options={[
                ["merge", t("worktree.merge")],
                ["rebase", t("worktree.rebase")],
              ]}
              onChange={setHow}
            />
            <p>{t(rebase ? "worktree.rebase_help" : "worktree.merge_help", names)}</p>
          </Field>
          <TrustWarning launchpad={pad.value} refresh={pad.refresh} />
        </>
      )}
      {result && (
        <>
          <LinesNotice
            notice={{ role: "alert", title: t(stuck ? "worktree.conflicts" : "worktree.stopped") }}
            lines={result.conflicts}
          />
          <p class="prose ways-on">
            {[path, into, ...result.conflicts].join().includes("`") ? result.message : <Phrase text={result.message} />}
          </p>
        </>
      )}
    </FormDialog>
  );
}

export function RemoveDialog({ worktree, onDone }: Props) {
  const [withBranch, setWithBranch] = useState(false);
  const [refusal, setRefusal] = useState<Removal>();
  const task = useTask();
  const branch = nameOf(worktree);

  const remove = () =>
    task.run(async (isShown) => {
      const answer = await projectsApi.remove(worktree.path, withBranch, refusal?.confirmation ?? undefined);
      if (!answer.removed) return setRefusal(answer);
      onDone();
      showToast({ text: t("worktree.removed", { branch }) });
      if (isShown()) closeDialog();
    });

  function choose(on: boolean) {
    setWithBranch(on);
    setRefusal(undefined);
  }

  return (
    <FormDialog
      title={t("worktree.remove_title", { branch })}
      task={task}
      progress={t("worktree.working")}
      action={t(refusal ? "worktree.discard" : "worktree.remove")}
      onSubmit={remove}
      danger
    >
      <p class="prose">{t("worktree.remove_about", { path: worktree.path })}</p>
      {worktree.branch && (
        <Checkbox on={withBranch} onChange={choose}>
          {t("worktree.delete_branch")}
        </Checkbox>
      )}
      {refusal && (
        <LinesNotice notice={{ tone: "danger", role: "alert", title: t("worktree.losses") }} lines={refusal.losses} />
      )}
    </FormDialog>
  );
}
