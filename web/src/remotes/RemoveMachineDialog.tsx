import { machineNamed, plural, showToast, t } from "@/base";
import { FormDialog, useTask } from "@/ui";
import { remotesApi } from "./api";

export function RemoveMachineDialog({ name }: { name: string }) {
  const task = useTask();
  const kept = machineNamed(name)?.kept ?? 0;

  async function remove() {
    const { notes, unsure } = await remotesApi.remove(name);
    const news = [
      t("machines.removed", { name }),
      notes.length > 0 && plural("machines.shelved", notes.length),
      unsure.length > 0 && plural("machines.unsure", unsure.length, { name }),
    ];
    showToast({ text: news.filter(Boolean).join(" "), failed: unsure.length > 0 });
  }

  return (
    <FormDialog
      title={t("entry.remove", { name })}
      task={task}
      action={t("machines.remove")}
      onSubmit={() => task.finish(remove)}
      danger
    >
      <p>{t("machines.remove_about", { name })}</p>
      {kept > 0 && <p>{plural("machines.remove_kept", kept)}</p>}
    </FormDialog>
  );
}
