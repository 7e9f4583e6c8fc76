import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { showToast, t } from "@/base";
import { sessionOf } from "@/sessions/state";
import { Button, CodeInput, FormDialog, openDialog, Switch, useTask } from "@/ui";
import { type Conditions, notesApi } from "../api";
import { tabOf } from "../state";
import { ICONS } from "./ConditionChips";
import { conditionsOf, lastCheck, rememberCheck } from "./conditions";
import { NoteSelect } from "./NoteSelect";
import { asTyped, TimeField } from "./TimeField";
import "./ConditionsDialog.css";

const idOf = (name: keyof Conditions) => `condition-${name}`;

function Row({ name, children }: { name: keyof Conditions; children: ComponentChildren }) {
  const Icon = ICONS[name];
  return (
    <div class="condition">
      <label for={idOf(name)}>
        <Icon />
        {t(`conditions.${name}`)}
      </label>
      <div>{children}</div>
    </div>
  );
}

interface SwitchProps {
  name: "parked" | "fresh";
  on: boolean;
  onChange: (on: boolean) => void;
  /** Why it cannot be switched on. */
  refusal?: string;
}

function SwitchRow({ name, on, onChange, refusal }: SwitchProps) {
  return (
    <Row name={name}>
      <div class="condition-switch">
        <Switch
          id={idOf(name)}
          on={on}
          aria-describedby={`${idOf(name)}-help`}
          disabled={refusal !== undefined && !on}
          data-autofocus={name === "parked" || undefined}
          onChange={onChange}
        />
        <p id={`${idOf(name)}-help`} data-tone={refusal && "attention"}>
          {refusal ?? t(`conditions.${name}_help`)}
        </p>
      </div>
    </Row>
  );
}

interface Props {
  tab: string;
  initial: Conditions;
  note?: Note;
  /** A refusal is shown, and the dialog stays. */
  save: (conditions: Conditions) => unknown;
}

function ConditionsDialog({ tab, initial, note, save }: Props) {
  const session = sessionOf(tab);
  const [form, setForm] = useState({
    ...initial,
    at: asTyped(initial.at),
    check: initial.check ?? "",
    verify: initial.verify ?? "",
  });
  const task = useTask();
  const suggestion = lastCheck(session);

  function change(changes: Partial<typeof form>) {
    setForm((last) => ({ ...last, ...changes }));
    task.forgetError();
  }

  const apply = () =>
    task.finish(async (isShown) => {
      const check = form.check.trim() || null;
      let at = initial.at;
      if (form.at !== asTyped(initial.at)) at = form.at.trim() ? (await notesApi.when(form.at)).at : null;
      if (!isShown()) return;
      await save({ ...form, at, check, verify: form.verify.trim() || null });
      if (session && check) rememberCheck(session, check);
    });

  function takeSuggestion() {
    change({ check: suggestion });
    document.getElementById(idOf("check"))?.focus();
  }

  return (
    <FormDialog title={t("conditions.title")} task={task} action={t("conditions.apply")} onSubmit={apply}>
      <SwitchRow name="parked" on={form.parked} onChange={(parked) => change({ parked, at: "" })} />
      <Row name="at">
        {session || initial.at ? (
          <TimeField id={idOf("at")} text={form.at} onChange={(at) => change({ at, parked: false })} />
        ) : (
          <p>{t("conditions.at_ideabox")}</p>
        )}
      </Row>
      <Row name="after">
        <NoteSelect
          id={idOf("after")}
          tab={tab}
          note={note}
          value={form.after}
          onChange={(after) => change({ after })}
        />
        <p id={`${idOf("after")}-help`}>{t("conditions.after_help")}</p>
      </Row>
      <SwitchRow
        name="fresh"
        on={form.fresh}
        onChange={(fresh) => change({ fresh })}
        refusal={session && !session.can_clear ? t("hold.no_clear") : undefined}
      />
      <Row name="check">
        <div class="condition-control">
          <CodeInput
            id={idOf("check")}
            class="input shell"
            placeholder={t("conditions.check_example")}
            aria-describedby={`${idOf("check")}-help`}
            value={form.check}
            onChange={(typed) => change({ check: typed })}
          />
          {suggestion && !form.check && (
            <Button local title={suggestion} onClick={takeSuggestion}>
              <span class="ellipsis">{t("conditions.check_last", { command: suggestion })}</span>
            </Button>
          )}
        </div>
        <p id={`${idOf("check")}-help`}>{t("conditions.check_help")}</p>
      </Row>
      <Row name="verify">
        <div class="condition-control">
          <CodeInput
            id={idOf("verify")}
            class="input shell"
            placeholder={t("conditions.check_example")}
            aria-describedby={`${idOf("verify")}-help`}
            value={form.verify}
            onChange={(verify) => change({ verify })}
          />
        </div>
        <p id={`${idOf("verify")}-help`}>{t("conditions.verify_help")}</p>
      </Row>
    </FormDialog>
  );
}

export function openConditions(props: Props): void {
  openDialog(<ConditionsDialog {...props} />);
}

export function changeConditions(note: Note): void {
  async function save(conditions: Conditions) {
    const saved = await notesApi.setConditions(note.id, conditions);
    if (note.status === "armed" && saved.status !== "armed") showToast({ text: t("toast.send_cancelled") });
  }
  openConditions({ tab: tabOf(note), initial: conditionsOf(note), note, save });
}
