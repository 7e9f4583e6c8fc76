import type { Aborted } from "@/api.gen";
import { showToast, t } from "@/base";
import { Button, closeDialog, Dialog, FormDialog, openDialog, Phrase, useLookup, useTask } from "@/ui";
import { projectsApi } from "../api";
import { LinesNotice } from "../LinesNotice";

/** A toast would be gone before the command in it has been copied. */
function KeptDialog({ aborted: { message, losses } }: { aborted: Aborted }) {
  const hasOnlyOurBackticks = message.split("`").length === 3;
  return (
    <Dialog label={t("worktree.aborted")}>
      <div class="form">
        <p class="prose ways-on">{hasOnlyOurBackticks ? <Phrase text={message} /> : message}</p>
        <LinesNotice lines={losses} />
      </div>
      <div class="dialog-bar">
        <p />
        <Button look="primary" local data-autofocus onClick={closeDialog}>
          {t("dialog.close")}
        </Button>
      </div>
    </Dialog>
  );
}

export function AbortDialog({ path, onDone }: { path: string; onDone: () => void }) {
  const { value: preview, error } = useLookup(path, () => projectsApi.abortPreview(path));
  const task = useTask();
  const abort = () =>
    task.run(async (isShown) => {
      const aborted = await projectsApi.abort(path).finally(onDone);
      if (isShown() && aborted.kept) return openDialog(<KeptDialog aborted={aborted} />);
      showToast({ text: aborted.message });
      if (isShown()) closeDialog();
    });
  const action = t("worktree.abort");
  return (
    <FormDialog
      title={action}
      task={{ ...task, busy: task.busy || !(preview || error), error: task.error ?? error }}
      progress={t("worktree.working")}
      action={action}
      disabled={!preview}
      onSubmit={abort}
      danger
    >
      {preview && <p class="prose">{t("worktree.abort_about", { path: preview.path })}</p>}
      {preview && preview.losses.length > 0 && (
        <LinesNotice notice={{ role: "alert", title: t("worktree.abort_losses") }} lines={preview.losses} />
      )}
    </FormDialog>
  );
}
