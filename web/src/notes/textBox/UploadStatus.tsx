import { useLayoutEffect } from "preact/hooks";
import { t } from "@/base";
import { Progress } from "@/ui";
import type { Uploads } from "./uploads";

export function UploadStatus({ uploads }: { uploads: Uploads }) {
  useLayoutEffect(() => {
    uploads.boxes++;
    return () => void uploads.boxes--;
  }, [uploads]);
  if (uploads.waiting.value) {
    return (
      <p class="upload-status hint" role="status">
        <Progress>{t("attach.waiting")}</Progress>
      </p>
    );
  }
  if (!uploads.problem) return null;
  return (
    <p class="upload-status prose hint" role="alert">
      {uploads.problem}
    </p>
  );
}
