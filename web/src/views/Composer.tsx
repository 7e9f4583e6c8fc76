import { t } from "../catalog";
import { focusNoteBox, NOTE_BOX, noteRows } from "../input/focus";
import { KEYS, withCommandKey } from "../input/keys";
import type { Draft } from "../state/drafts";
import { IDEABOX, labelOf } from "../state/store";
import { Button } from "../ui/Button";
import { Shortcut } from "../ui/Shortcut";
import { TextBox } from "../ui/TextBox";

function stepIntoQueue(event: KeyboardEvent, box: HTMLTextAreaElement): void {
  if (event.key !== "ArrowDown" || event.shiftKey || event.altKey || box.selectionStart < box.value.length) return;
  event.preventDefault();
  noteRows()[0]?.focus();
}

interface Props {
  draft: Draft;
  tab: string;
  canSend: boolean;
  onAdded?: () => void;
}

export function Composer({ draft, tab, canSend, onAdded }: Props) {
  const empty = !draft.text.value.trim();

  function submit(send: boolean) {
    draft.submit(tab, send && canSend).then((added) => added && onAdded?.());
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
          onChange={(text) => draft.write(text)}
          onAppend={(line) => draft.append(line)}
          onSubmit={submit}
          onKey={stepIntoQueue}
        />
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
            !empty && <span class="field-hint">{t("composer.new_line", { keys: KEYS.newLine })}</span>
          )}
          {canSend && (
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
      {draft.error.value && (
        <p class="field-error" role="alert">
          {t("composer.failed", { reason: draft.error.value })}
        </p>
      )}
    </div>
  );
}
