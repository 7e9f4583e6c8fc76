import { FilePen } from "lucide-preact";
import { t } from "@/base/catalog";
import { attempt } from "@/base/toasts";
import { unsavedFiles } from "./unsavedFiles";

/** In the side list, which stays in sight whatever becomes of the files' sessions. */
export function UnsavedEntry() {
  const count = unsavedFiles.value.length;
  if (count === 0) return null;
  const show = () => attempt(import("./code/UnsavedDialog").then(({ showUnsaved }) => showUnsaved()));
  return (
    <button
      type="button"
      class="side-entry unsaved-entry"
      data-tone="neutral"
      title={t("unsaved.title")}
      onClick={show}
    >
      <FilePen />
      <span class="needs-words ellipsis">{t("unsaved.title")}</span>
      <span class="tab-count">{count}</span>
    </button>
  );
}
