import { Timer } from "lucide-preact";
import {
  CONDITIONS_KEY,
  focusNoteBox,
  focusResults,
  isAway,
  isPress,
  KEYS,
  machineOf,
  NOTE_BOX,
  noteRows,
  printKeys,
  t,
  withCommandKey,
} from "@/base";
import { IDEABOX, labelOf } from "@/sessions/state";
import { Button, FieldError, Shortcut } from "@/ui";
import type { Conditions } from "./api";
import { ConditionChips } from "./conditions/ConditionChips";
import { openConditions } from "./conditions/ConditionsDialog";
import type { Draft } from "./drafts";
import { TextBox } from "./textBox/TextBox";
import "./Composer.css";

function stepIntoQueue(event: KeyboardEvent, box: HTMLTextAreaElement): void {
  if (event.key !== "ArrowDown" || event.shiftKey || event.altKey || box.selectionStart < box.value.length) return;
  event.preventDefault();
  const [first] = noteRows();
  if (first) first.focus();
  else focusResults();
}

interface Props {
  draft: Draft;
  tab: string;
  canSend: boolean;
  onAdded?: () => void;
}

export function Composer({ draft, tab, canSend, onAdded }: Props) {
  const machine = machineOf(tab);
  const empty = draft.isEmpty;
  const conditions = draft.conditions.value;
  // Send would undo the parking, and a note with a time goes by itself.
  const sendable = canSend && !conditions.parked && !conditions.at;

  function setConditions(next: Conditions) {
    draft.setConditions(next);
    focusNoteBox();
  }

  function chooseConditions() {
    // The dialog gives the focus back to where it was.
    focusNoteBox();
    openConditions({ tab, initial: conditions, save: setConditions });
  }

  function onKey(event: KeyboardEvent, box: HTMLTextAreaElement) {
    if (!isPress(event, CONDITIONS_KEY)) return stepIntoQueue(event, box);
    event.preventDefault();
    chooseConditions();
  }

  function submit(send: boolean) {
    draft.submit(tab, send && sendable).then((added) => added && onAdded?.());
    focusNoteBox();
  }

  return (
    <div class="composer">
      <div class="field">
        <TextBox
          id={NOTE_BOX}
          label={t("composer.label")}
          placeholder={tab === IDEABOX ? t("composer.idea") : t("composer.note", { tab: labelOf(tab) })}
          rows={2}
          value={draft.text.value}
          uploads={draft.uploads}
          machine={machine}
          onChange={(text) => draft.write(text)}
          onAppend={(line) => draft.append(line)}
          onSubmit={submit}
          onKey={onKey}
        />
        <ConditionChips conditions={conditions} tab={tab} onChange={setConditions} />
        <div class="field-bar">
          {draft.looksLikeCommand ? (
            <label class="check" title={t("composer.command_hint")}>
              <input
                type="checkbox"
                checked={draft.command.value}
                onChange={(event) => {
                  draft.command.value = event.currentTarget.checked;
                }}
                onKeyDown={(event) => {
                  if (event.key !== "Enter") return;
                  event.preventDefault();
                  submit(withCommandKey(event));
                }}
              />
              {t("composer.command")}
            </label>
          ) : (
            !empty && <span class="field-hint hint">{t("composer.new_line", { keys: KEYS.newLine })}</span>
          )}
          <Button
            icon={Timer}
            label={t("conditions.open")}
            title={`${t("conditions.open")} · ${printKeys(CONDITIONS_KEY)}`}
            aria-haspopup="dialog"
            onClick={chooseConditions}
          />
          {sendable && (
            <Button look="quiet" disabled={empty} title={t("composer.send_hint")} onClick={() => submit(true)}>
              {t("composer.send")}
              <Shortcut keys={KEYS.send} />
            </Button>
          )}
          <Button look={empty ? "quiet" : "plain"} disabled={empty} onClick={() => submit(false)}>
            {t("composer.add")}
            <Shortcut keys={KEYS.enter} />
          </Button>
        </div>
      </div>
      {machine && isAway(machine) && <p class="composer-kept hint">{t("machines.composer", { name: machine })}</p>}
      {draft.error.value && <FieldError>{t("composer.failed", { reason: draft.error.value })}</FieldError>}
    </div>
  );
}
