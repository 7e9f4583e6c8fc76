import { FilePen } from "lucide-preact";
import { attempt, t } from "@/base";
import { SideEntry } from "@/ui";
import { unsavedFiles } from "./unsavedFiles";
import "./UnsavedEntry.css";

/** In the side list, which stays in sight whatever becomes of the files' sessions. */
export function UnsavedEntry() {
  const count = unsavedFiles.value.length;
  if (count === 0) return null;
  const show = () => attempt(import("./code/UnsavedDialog").then(({ showUnsaved }) => showUnsaved()));
  return (
    <SideEntry name="unsaved" icon={FilePen} label={t("unsaved.title")} title={t("unsaved.title")} onClick={show}>
      <span class="tab-count">{count}</span>
    </SideEntry>
  );
}
