import { useEffect, useState } from "preact/hooks";
import type { Finish } from "@/api.gen";
import { showToast, t } from "@/base";
import { type Task, useTask } from "@/ui";
import { projectsApi } from "../api";

const LOOK_MS = 250;

interface Following {
  report?: Finish;
  task: Task;
  start: (pr: boolean, message?: string) => void;
}

/** A finish runs in the app, and is followed to its end also when the dialog is closed. A toast then tells of it. */
export function useFinish(path: string | undefined, onEnd: () => Promise<unknown>): Following {
  const [report, setReport] = useState<Finish>();
  const task = useTask();

  const follow = (first: () => Promise<Finish>) =>
    task.run(async (isShown) => {
      let latest = await first();
      while (latest.running) {
        setReport(latest);
        await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
        latest = (await projectsApi.finishReport(latest.path)).finish ?? { ...latest, running: false };
      }
      // First, so that the outcome never shows beside a preview from before it.
      await onEnd();
      setReport(latest);
      if (isShown()) return;
      const failure = latest.steps.find(({ state }) => state === "failed");
      const text = failure ? `${t("finish.title", { branch: latest.branch })}: ${failure.message}` : undefined;
      showToast({ text: text ?? t("finish.done", { branch: latest.branch }), failed: !latest.finished });
    });

  // One may be under way, or have stopped, since before the dialog was opened.
  useEffect(() => {
    if (!path) return;
    projectsApi.finishReport(path).then(
      ({ finish }) => finish && !finish.finished && (finish.running ? follow(async () => finish) : setReport(finish)),
      () => {},
    );
  }, [path]);

  return { report, task, start: (pr, message) => path && follow(() => projectsApi.finish(path, pr, message)) };
}
