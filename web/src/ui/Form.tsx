import { ChevronDown, LoaderCircle } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../catalog";
import { KEYS, withCommandKey } from "../input/keys";
import { showToast } from "../state/toasts";
import { Button } from "./Button";
import { closeDialog, Dialog } from "./Dialog";
import { Shortcut } from "./Shortcut";

export interface Task {
  busy: boolean;
  error?: string;
  /** One job at a time. It is told whether its dialog is still there. */
  run: (job: (isShown: () => boolean) => Promise<unknown>) => Promise<void>;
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
  return { ...state, run };
}

export function Progress({ children }: { children: ComponentChildren }) {
  return (
    <span class="progress">
      <LoaderCircle />
      {children}
    </span>
  );
}

interface Props {
  title: string;
  task: Task;
  /** Said while the task runs. */
  progress: string;
  action: string;
  onSubmit: () => void;
  disabled?: boolean;
  /** It loses something, so Enter does not do it and the focus starts on Cancel. */
  danger?: boolean;
  /** In place of "Cancel". */
  dismiss?: string;
  children: ComponentChildren;
}

export function FormDialog({ title, task, progress, action, onSubmit, disabled, danger, dismiss, children }: Props) {
  // When the button comes to mean something worse, a second Enter must not confirm what has not been read.
  useLayoutEffect(() => {
    if (danger) document.querySelector<HTMLElement>(".dialog-bar [data-autofocus]")?.focus();
  }, [danger, action]);

  function onKeyDown(event: KeyboardEvent) {
    const ownsEnter = event.target instanceof HTMLButtonElement && !withCommandKey(event);
    const isText = event.target instanceof HTMLTextAreaElement;
    if (event.key !== "Enter" || event.isComposing || event.defaultPrevented || ownsEnter || isText) return;
    event.preventDefault();
    if (!danger && !disabled) onSubmit();
  }
  return (
    <Dialog label={title}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: Enter in any of its fields submits */}
      <div class="form" aria-busy={task.busy} onKeyDown={onKeyDown}>
        {children}
      </div>
      {task.error && (
        <p class="form-error prose" role="alert">
          {task.error}
        </p>
      )}
      <div class="dialog-bar">
        <p role="status">{task.busy && <Progress>{progress}</Progress>}</p>
        <Button look="quiet" local data-autofocus={danger || undefined} onClick={closeDialog}>
          {task.busy ? t("dialog.close") : (dismiss ?? t("editor.cancel"))}
        </Button>
        <Button look={danger ? "danger" : "primary"} disabled={disabled} aria-disabled={task.busy} onClick={onSubmit}>
          {action}
          {!danger && <Shortcut keys={KEYS.enter} />}
        </Button>
      </div>
    </Dialog>
  );
}

export function Field({ id, label, children }: { id: string; label: string; children: ComponentChildren }) {
  return (
    <div class="form-field">
      <label for={id}>{label}</label>
      <div>{children}</div>
    </div>
  );
}

interface SelectProps {
  id: string;
  value: string;
  options: [value: string, label: string][];
  onChange: (value: string) => void;
  /** The dialog opens with the focus here. */
  focus?: boolean;
}

export function Select({ id, value, options, onChange, focus }: SelectProps) {
  return (
    <span class="select">
      <select
        id={id}
        class="input"
        data-autofocus={focus || undefined}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {options.map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

interface TickProps {
  on: boolean;
  onChange: (on: boolean) => void;
  children: ComponentChildren;
}

export function Tick({ on, onChange, children }: TickProps) {
  return (
    <label class="check">
      <input type="checkbox" checked={on} onChange={() => onChange(!on)} />
      {children}
    </label>
  );
}
