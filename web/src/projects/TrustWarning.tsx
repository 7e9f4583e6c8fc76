import { ShieldAlert, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Launchpad } from "@/api.gen";
import { t } from "@/base/catalog";
import { Button } from "@/ui/Button";
import { FieldError } from "@/ui/fields";
import { Lines } from "@/ui/Lines";
import { Notice } from "@/ui/Notice";
import { useTask } from "@/ui/useTask";
import { projectsApi } from "./api";

interface Props {
  launchpad?: Launchpad;
  refresh: () => void;
  dismiss?: ComponentChildren;
}

/** What a repository's files ask to run, and what is wrong with them. */
export function TrustWarning({ launchpad, refresh, dismiss }: Props) {
  const task = useTask();
  if (!launchpad) return null;
  const { root, untrusted, problems } = launchpad;

  function trust(digest: string, button: HTMLElement) {
    const field = button.closest("dialog, main")?.querySelector<HTMLElement>("[data-autofocus], [data-page-focus]");
    task.run(async () => {
      // A refusal means that the files have changed, so they are shown again either way.
      await projectsApi.trust(root, digest).finally(refresh);
      field?.focus();
    });
  }

  return (
    <>
      {problems.map((problem) => (
        <Notice key={problem} tone="attention" icon={TriangleAlert} title={problem} />
      ))}
      {untrusted && (
        <section class="trust" aria-label={t("trust.label")}>
          <Notice tone="attention" icon={ShieldAlert} title={t("trust.warning")}>
            {dismiss}
          </Notice>
          <Lines lines={untrusted.lines} />
          {/* After the commands, so that it never shows without them. */}
          <Button onClick={(event) => trust(untrusted.digest, event.currentTarget)}>{t("trust.accept")}</Button>
          {task.error && <FieldError>{task.error}</FieldError>}
        </section>
      )}
    </>
  );
}
