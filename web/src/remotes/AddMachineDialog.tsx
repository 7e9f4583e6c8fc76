import { signal } from "@preact/signals";
import { showToast, t } from "@/base";
import { CodeInput, Field, FormDialog, Phrase, Problem, useTask } from "@/ui";
import { remotesApi } from "./api";
import "./AddMachineDialog.css";

const BLANK = { name: "", target: "", command: "" };

/** Outlives the dialog, since a refusal often sends the user to a terminal first. */
const form = signal(BLANK);

/** The first part of the host's name. An address in numbers makes no name. */
export function nameFor(target: string): string {
  const host =
    target
      .trim()
      .toLowerCase()
      .replace(/^ssh:\/\//, "")
      .split("@")
      .at(-1) ?? "";
  return /^[a-z][a-z0-9_-]{0,31}/.exec(host)?.[0] ?? "";
}

export function AddMachineDialog() {
  const task = useTask();
  const { target, command } = form.value;
  const name = form.value.name.trim() || nameFor(target);

  const bound = (key: keyof typeof BLANK) => ({
    id: `machine-${key}`,
    "aria-describedby": `machine-${key}-help`,
    value: form.value[key],
    onChange(typed: string) {
      form.value = { ...form.value, [key]: typed };
      task.forgetError();
    },
  });

  const add = () =>
    task.finish(async (isShown) => {
      const sent = form.value;
      await remotesApi.add({ name, target: target.trim(), command: command.trim() || null });
      if (form.value === sent) form.value = BLANK;
      if (!isShown()) showToast({ text: t("machines.added", { name }) });
    });

  return (
    <FormDialog
      title={t("machines.add")}
      task={{ ...task, error: undefined }}
      progress={t("machines.state.connecting")}
      action={t("entry.add")}
      disabled={!target.trim() || !name}
      onSubmit={add}
    >
      <Field id="machine-target" label={t("machines.target")}>
        <CodeInput {...bound("target")} placeholder={t("entry.example", { example: "me@devbox" })} data-autofocus />
        <p id="machine-target-help">
          <Phrase text={t("machines.target_help")} />
        </p>
      </Field>
      <Field id="machine-name" label={t("entry.name")}>
        <CodeInput
          {...bound("name")}
          maxLength={32}
          placeholder={nameFor(target) || t("entry.example", { example: "box" })}
        />
        <p id="machine-name-help">{t("machines.name_help", { name: name || "box" })}</p>
      </Field>
      <Field id="machine-command" label={t("machines.command")}>
        <CodeInput {...bound("command")} placeholder={t("launch.optional")} />
        <p id="machine-command-help">{t("machines.command_help")}</p>
      </Field>
      {task.error && (
        <p class="machine-refusal" role="alert">
          <Problem text={task.error} />
        </p>
      )}
    </FormDialog>
  );
}
