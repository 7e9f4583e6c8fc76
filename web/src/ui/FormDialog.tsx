import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { KEYS, t, withCommandKey } from "@/base";
import { Button } from "./Button";
import { closeDialog, Dialog } from "./Dialog";
import { Progress } from "./Progress";
import { Shortcut } from "./Shortcut";
import type { Task } from "./useTask";
import "./FormDialog.css";

interface Props {
  title: string;
  task: Task;
  /** Said while the task runs, if that can take long. */
  progress?: string;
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
    if (event.key !== "Enter" || event.defaultPrevented || ownsEnter || isText) return;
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
        <p role="status">{task.busy && progress && <Progress>{progress}</Progress>}</p>
        <Button look="quiet" local data-autofocus={danger || undefined} onClick={closeDialog}>
          {task.busy && progress ? t("dialog.close") : (dismiss ?? t("editor.cancel"))}
        </Button>
        <Button look={danger ? "danger" : "primary"} disabled={disabled} aria-disabled={task.busy} onClick={onSubmit}>
          {action}
          {!danger && <Shortcut keys={KEYS.enter} />}
        </Button>
      </div>
    </Dialog>
  );
}
