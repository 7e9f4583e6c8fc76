import { useEffect, useRef, useState } from "preact/hooks";
import { showToast } from "@/base";
import { closeDialog } from "./Dialog";

export interface Task {
  busy: boolean;
  error?: string;
  /** One job at a time. It is told whether its dialog is still there. */
  run: (job: (isShown: () => boolean) => Promise<unknown>) => Promise<void>;
  /** Closes the dialog when the job has succeeded. */
  finish: (job: (isShown: () => boolean) => Promise<unknown>) => Promise<void>;
  forgetError: () => void;
}

/** A slow request of a dialog. It goes on when the dialog is closed, and then a failure is a toast. */
export function useTask(): Task {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const { current: now } = useRef({ shown: true, busy: false });
  useEffect(
    () => () => {
      now.shown = false;
    },
    [],
  );
  const run: Task["run"] = async (job) => {
    if (now.busy) return;
    now.busy = true;
    setState({ busy: true });
    const error = await job(() => now.shown).then(
      () => undefined,
      (failure: Error) => failure.message,
    );
    now.busy = false;
    setState({ busy: false, error });
    if (error && !now.shown) showToast({ text: error, failed: true });
  };
  const finish: Task["finish"] = (job) => run((isShown) => job(isShown).then(() => isShown() && closeDialog()));
  return { ...state, run, finish, forgetError: () => setState({ busy: now.busy }) };
}
