import { signal } from "@preact/signals";
import type { Session } from "@/api.gen";
import { attempt, t } from "@/base";
import { Button, Progress } from "@/ui";
import { projectsApi } from "../api";
import { showRestored } from "../state";

const restarting = signal<string[]>([]);

export async function startAgain({ id }: Session): Promise<void> {
  if (restarting.value.includes(id)) return;
  restarting.value = [...restarting.value, id];
  await attempt(projectsApi.restore([id]).then(showRestored));
  restarting.value = restarting.value.filter((other) => other !== id);
}

export function StartAgain({ session }: { session: Session }) {
  if (restarting.value.includes(session.id)) return <Progress>{t("launch.starting")}</Progress>;
  return <Button onClick={() => startAgain(session)}>{t("restore.again")}</Button>;
}
