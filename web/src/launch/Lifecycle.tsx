import { signal } from "@preact/signals";
import { TriangleAlert, X } from "lucide-preact";
import type { Session } from "../api.gen";
import { t } from "../catalog";
import { useLookup } from "../state/lookup";
import { attempt } from "../state/toasts";
import { Button } from "../ui/Button";
import { closeDialog, openDialog } from "../ui/Dialog";
import { FormDialog, Progress, useTask } from "../ui/Form";
import { Notice } from "../ui/Notice";
import { launchApi } from "./api";
import { setWarnings, startWarnings } from "./started";
import { isAboutTrust, TrustWarning } from "./TrustWarning";

const restarting = signal<string[]>([]);

export async function startAgain({ id }: Session): Promise<void> {
  if (restarting.value.includes(id)) return;
  restarting.value = [...restarting.value, id];
  await attempt(launchApi.restore([id]).then(([started]) => setWarnings(id, started?.warnings ?? [])));
  restarting.value = restarting.value.filter((other) => other !== id);
}

export function StartAgain({ session }: { session: Session }) {
  if (restarting.value.includes(session.id)) return <Progress>{t("launch.starting")}</Progress>;
  return <Button onClick={() => startAgain(session)}>{t("restore.again")}</Button>;
}

export function StartWarnings({ session }: { session: Session }) {
  const { id, cwd, start_failure } = session;
  const all = startWarnings.value[id] ?? [];
  const pad = useLookup(all.some(isAboutTrust) ? cwd : null, () => launchApi.launchpad(cwd));
  const others = all.filter((warning) => !isAboutTrust(warning) && !(start_failure && warning.includes(start_failure)));
  const dismiss = <Button look="quiet" icon={X} label={t("toast.dismiss")} local onClick={() => setWarnings(id, [])} />;
  return (
    <>
      {start_failure && session.state === "ended" && (
        <Notice tone="danger" role="alert" icon={TriangleAlert} title={<span class="prose">{start_failure}</span>} />
      )}
      {others.length > 0 && (
        <Notice tone="attention" icon={TriangleAlert} title={<span class="prose">{others.join("\n")}</span>}>
          {dismiss}
        </Notice>
      )}
      <TrustWarning launchpad={pad.value && { ...pad.value, problems: [] }} refresh={pad.refresh} dismiss={dismiss} />
    </>
  );
}

function QuitDialog({ session }: { session: Session }) {
  const task = useTask();
  const quit = () =>
    task.run(async (isShown) => {
      await launchApi.quit(session.id);
      if (isShown()) closeDialog();
    });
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
