import type { Session } from "@/api.gen";
import { t } from "@/base/catalog";
import { closeDialog, openDialog } from "@/ui/Dialog";
import { FormDialog } from "@/ui/FormDialog";
import { useTask } from "@/ui/useTask";
import { projectsApi } from "../api";

function QuitDialog({ session }: { session: Session }) {
  const task = useTask();
  const quit = () =>
    task.run(async (isShown) => {
      await projectsApi.quit(session.id);
      if (isShown()) closeDialog();
    });
  return (
    <FormDialog
      title={t("quit.title", { tab: session.label })}
      task={task}
      progress={t("quit.progress")}
      action={t("quit.action")}
      onSubmit={quit}
      danger
    >
      <p>{t("quit.about", { agent: session.agent_name })}</p>
    </FormDialog>
  );
}

export const confirmQuit = (session: Session): void => openDialog(<QuitDialog session={session} />);
