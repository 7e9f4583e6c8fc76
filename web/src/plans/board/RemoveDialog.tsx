import type { Plan } from "@/api.gen";
import { showToast, t } from "@/base";
import { FormDialog, useTask } from "@/ui";
import { plansApi } from "../api";
import { allSharedChanged } from "../refresh";

export function RemoveDialog({ plan: { id, title, branch } }: { plan: Plan }) {
  const task = useTask();

  async function remove() {
    const { kept } = await plansApi.remove(id);
    allSharedChanged();
    if (kept.length > 0) showToast({ text: t("plans.kept", { paths: kept.join(", ") }), failed: true });
  }

  return (
    <FormDialog
      title={t("plans.remove_title", { title })}
      task={task}
      progress={t("plans.removing")}
      action={t("plans.remove")}
      onSubmit={() => task.finish(remove)}
      danger
    >
      <p class="prose">{t("plans.remove_about", { branch })}</p>
    </FormDialog>
  );
}
