import { useState } from "preact/hooks";
import { t } from "@/base/catalog";
import { closeDialog } from "@/ui/Dialog";
import { FormDialog } from "@/ui/FormDialog";
import { Field, Tick } from "@/ui/fields";
import { useTask } from "@/ui/useTask";
import { projectsApi } from "./api";
import { FolderField } from "./FolderField";

export function AddProjectDialog({ onAdded }: { onAdded: () => void }) {
  const [path, setPath] = useState("");
  const [root, setRoot] = useState(false);
  const task = useTask();
  const add = () =>
    task.run(async (isShown) => {
      await projectsApi.addProject(path, root);
      onAdded();
      if (isShown()) closeDialog();
    });
  return (
    <FormDialog
      title={t("projects.add")}
      task={task}
      progress={t("projects.looking")}
      action={t("composer.add")}
      disabled={!path.trim()}
      onSubmit={add}
    >
      <div class="room-for-list">
        <Field id="project-path" label={t("projects.folder")}>
          <FolderField id="project-path" value={path} onChange={setPath} />
          <p>{t("projects.folder_help")}</p>
          <Tick on={root} onChange={setRoot}>
            {t("projects.root")}
          </Tick>
        </Field>
      </div>
    </FormDialog>
  );
}
