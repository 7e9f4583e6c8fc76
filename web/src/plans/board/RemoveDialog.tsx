import type { Plan } from "@/api.gen";
import { t } from "@/base";
import { FormDialog, useTask } from "@/ui";
import { plansApi } from "../api";
import { allSharedChanged } from "../refresh";

export function RemoveDialog({ plan: { id, title, branch } }: { plan: Plan }) {
  const task = useTask();
  return (
    <FormDialog
      title={t("plans.remove_title", { title })}
      task={task}
      progress={t("plans.removing")}
      action={t("plans.remove")}
      onSubmit={() => task.finish(() => plansApi.remove(id).then(allSharedChanged))}
      danger
    >
      <p class="prose">{t("plans.remove_about", { branch })}</p>
    </FormDialog>
  );
}
