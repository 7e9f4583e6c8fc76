import type { Session } from "@/api.gen";
import { t } from "@/base";
import { FormDialog, openDialog, useTask } from "@/ui";
import { projectsApi } from "../api";

function QuitDialog({ session }: { session: Session }) {
  const task = useTask();
  const quit = () => task.finish(() => projectsApi.quit(session.id));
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
