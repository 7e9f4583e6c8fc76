import { History } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Session } from "@/api.gen";
import { attempt, isAway, machines, plural, shortPath, t, type Where } from "@/base";
import { Button, Checkbox, FieldError, Notice, Progress, useFetched, useTask } from "@/ui";
import { projectsApi } from "../api";
import { restorable, showRestored } from "../state";
import "./RestoreOffer.css";

function Offer({ machine, count }: { machine: Where; count: number }) {
  const [offered = [], refresh] = useFetched(() => projectsApi.restorable(machine), [count]);
  const [skipped, setSkipped] = useState<string[]>([]);
  const task = useTask();
  if (offered.length === 0) return null;
  const all = offered.map(({ session }) => session);
  const chosen = all.filter((id) => !skipped.includes(id));

  const decline = () => task.run(() => projectsApi.decline(all).finally(refresh));
  const restore = () =>
    task.run(async () => {
      showRestored(await projectsApi.restore(chosen).finally(refresh));
      setSkipped([]);
    });

  return (
    <section class="restore" aria-label={[t("restore.label"), machine].filter(Boolean).join(" · ")}>
      <Notice tone="neutral" icon={History} title={plural("restore.offer", all.length)}>
        {task.busy ? (
          <Progress>{t("launch.starting")}</Progress>
        ) : (
          <>
            <Button look={machine ? "plain" : "primary"} disabled={chosen.length === 0} onClick={restore}>
              {plural(chosen.length === all.length ? "restore.all" : "restore.some", chosen.length)}
            </Button>
            <Button title={t("restore.decline_help")} onClick={decline}>
              {t("restore.decline")}
            </Button>
          </>
        )}
      </Notice>
      <ol>
        {offered.map(({ session, label, agent_name, cwd, notes, resumes }) => (
          <li key={session}>
            <Checkbox
              on={chosen.includes(session)}
              onChange={(on) => setSkipped(on ? skipped.filter((id) => id !== session) : [...skipped, session])}
            >
              <bdi class="ellipsis">{label}</bdi>
            </Checkbox>
            <p class="facts">
              <bdi class="ellipsis" title={cwd}>
                {shortPath(cwd)}
              </bdi>
              <span>{agent_name}</span>
              {notes > 0 && <span>{plural("tabs.notes", notes)}</span>}
              {!resumes && <span>{t("restore.fresh")}</span>}
            </p>
          </li>
        ))}
      </ol>
      <FieldError>{task.error}</FieldError>
    </section>
  );
}

/** One for each machine in reach that has something to restore. */
export function RestoreOffer() {
  return (
    <>
      {restorable.value > 0 && <Offer machine={null} count={restorable.value} />}
      {machines.value
        .filter(({ name, restorable: count }) => count > 0 && !isAway(name))
        .map(({ name, restorable: count }) => (
          <Offer key={name} machine={name} count={count} />
        ))}
    </>
  );
}

export const toggleDisabled = ({ id, disabled }: Session): Promise<boolean> =>
  attempt(projectsApi.disable(id, !disabled), { text: t(disabled ? "restore.enabled" : "restore.disabled") });
