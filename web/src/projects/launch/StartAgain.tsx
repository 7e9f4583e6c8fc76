import { signal } from "@preact/signals";
import type { Session } from "@/api.gen";
import { t } from "@/base/catalog";
import { attempt } from "@/base/toasts";
import { Button } from "@/ui/Button";
import { Progress } from "@/ui/Progress";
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
