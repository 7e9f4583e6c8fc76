import { useState } from "preact/hooks";
import { t } from "@/base";
import { Checkbox, Field, FormDialog, useTask } from "@/ui";
import { projectsApi } from "./api";
import { FolderField } from "./FolderField";
import { MachineField } from "./MachineField";
import "./AddProjectDialog.css";

export function AddProjectDialog({ onAdded }: { onAdded: () => void }) {
  const [path, setPath] = useState("");
  const [root, setRoot] = useState(false);
  const task = useTask();
  const add = () => task.finish(() => projectsApi.addProject(path, root).then(onAdded));
  return (
    <FormDialog
      title={t("projects.add")}
      task={task}
      progress={t("projects.looking")}
      action={t("entry.add")}
      disabled={!path.trim()}
      onSubmit={add}
    >
      <MachineField id="project-machine" path={path} onChange={setPath} />
      <div class="room-for-list">
        <Field id="project-path" label={t("projects.folder")}>
          <FolderField id="project-path" value={path} onChange={setPath} />
          <p>{t("projects.folder_help")}</p>
          <Checkbox on={root} onChange={setRoot}>
            {t("projects.root")}
          </Checkbox>
        </Field>
      </div>
    </FormDialog>
  );
}
