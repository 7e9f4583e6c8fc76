import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { api, type Conditions } from "../api";
import type { Note } from "../api.gen";
import { t } from "../catalog";
import { KEYS, withCommandKey } from "../input/keys";
import { conditionsOf, lastCheck, rememberCheck } from "../state/conditions";
import { sessionOf, tabOf } from "../state/store";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { Shortcut } from "../ui/Shortcut";
import { ICONS } from "./ConditionChips";
import { NoteSelect } from "./NoteSelect";
import { asTyped, TimeField } from "./TimeField";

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
        <input
          id={idOf(name)}
          type="checkbox"
          role="switch"
          class="switch"
          checked={on}
          aria-checked={on}
          aria-describedby={`${idOf(name)}-help`}
          disabled={refusal !== undefined && !on}
          data-autofocus={name === "parked" || undefined}
          onChange={() => onChange(!on)}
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
  const [form, setForm] = useState({ ...initial, at: asTyped(initial.at), check: initial.check ?? "" });
  const [error, setError] = useState<string>();
  const element = useRef<HTMLDivElement>(null);
  const suggestion = lastCheck(session);

  function change(changes: Partial<typeof form>) {
    setForm((last) => ({ ...last, ...changes }));
    setError(undefined);
  }

  async function apply() {
    const check = form.check.trim() || null;
    try {
      let at = initial.at;
      if (form.at !== asTyped(initial.at)) at = form.at.trim() ? (await api.when(form.at)).at : null;
      if (!element.current?.isConnected) return;
      await save({ ...form, at, check });
    } catch (failure) {
      return setError((failure as Error).message);
    }
    if (session && check) rememberCheck(session, check);
    closeDialog();
  }

  function onKeyDown(event: KeyboardEvent) {
    const ownsEnter = event.target instanceof HTMLButtonElement && !withCommandKey(event);
    if (event.key !== "Enter" || event.isComposing || ownsEnter) return;
    event.preventDefault();
    apply();
  }

  function takeSuggestion() {
    change({ check: suggestion });
    document.getElementById(idOf("check"))?.focus();
  }

  return (
    <Dialog label={t("conditions.title")}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: Enter in any of its fields applies */}
      <div class="conditions" ref={element} onKeyDown={onKeyDown}>
        <SwitchRow name="parked" on={form.parked} onChange={(parked) => change({ parked, at: "" })} />
        <Row name="at">
          <TimeField id={idOf("at")} text={form.at} onChange={(at) => change({ at, parked: false })} />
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
            <input
              id={idOf("check")}
              class="input shell"
              placeholder={t("conditions.check_example")}
              autocomplete="off"
              autocapitalize="off"
              spellcheck={false}
              aria-describedby={`${idOf("check")}-help`}
              value={form.check}
              onInput={(event) => change({ check: event.currentTarget.value })}
            />
            {suggestion && !form.check && (
              <Button local title={suggestion} onClick={takeSuggestion}>
                <span class="ellipsis">{t("conditions.check_last", { command: suggestion })}</span>
              </Button>
            )}
          </div>
          <p id={`${idOf("check")}-help`}>{t("conditions.check_help")}</p>
        </Row>
      </div>
      <div class="dialog-bar">
        <p role="alert">{error}</p>
        <Button look="quiet" local onClick={closeDialog}>
          {t("editor.cancel")}
        </Button>
        <Button look="primary" onClick={apply}>
          {t("conditions.apply")}
          <Shortcut keys={KEYS.enter} />
        </Button>
      </div>
    </Dialog>
  );
}

export function openConditions(props: Props): void {
  openDialog(<ConditionsDialog {...props} />);
}

export function changeConditions(note: Note): void {
  const save = (conditions: Conditions) => api.setConditions(note.id, conditions);
  openConditions({ tab: tabOf(note), initial: conditionsOf(note), note, save });
}
