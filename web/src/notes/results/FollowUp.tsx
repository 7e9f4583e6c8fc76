import { Reply } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { machineOf, showToast, t } from "@/base";
import { labelOf } from "@/sessions/state";
import { Button, FieldError } from "@/ui";
import { Draft, moveToNoteBox } from "../drafts";
import { recallOwn } from "../drafts/seat";
import { tabOf, takesFollowUp } from "../state";
import { ReplyField } from "../textBox/ReplyField";

const drafts = new Map<string, Draft>();

const keyOf = (id: string) => `follow-up-${id}`;

export const hasHalfWrittenFollowUp = ({ id }: Note): boolean => recallOwn(keyOf(id)) !== null;

function draftFor({ id }: Note): Draft {
  const draft = drafts.get(id) ?? new Draft(keyOf(id));
  drafts.set(id, draft);
  return draft;
}

/** The box opens on demand, since an open one would take the files that are dropped for the note box. */
export function FollowUp({ note }: { note: Note }) {
  const [draft, tab, id] = [draftFor(note), tabOf(note), `follow-up-${note.id}`];
  const [text, live] = [draft.text.value, takesFollowUp(note)];
  const [opened, setOpened] = useState<boolean>();

  useLayoutEffect(() => {
    if (opened !== undefined) document.getElementById(id)?.focus();
  }, [opened]);

  useEffect(() => {
    if (live || !text) return;
    moveToNoteBox(text, tab, "follow_up.rescued");
    draft.write("");
  }, [live, text]);

  function write(words: string) {
    setOpened(true);
    draft.write(words);
  }

  async function send() {
    if (!(await draft.submit(tab, true))) return;
    showToast({ text: t("quick.added", { tab: labelOf(tab) }) });
    if (!draft.text.value) setOpened(false);
  }

  function onKey(event: KeyboardEvent) {
    if (event.key !== "Escape" || !draft.isEmpty) return;
    event.preventDefault();
    setOpened(false);
  }

  if (!live) return null;
  if (!opened && !text)
    return (
      <Button id={id} icon={Reply} onClick={() => setOpened(true)}>
        {t("follow_up.open")}
      </Button>
    );
  return (
    <div>
      <ReplyField
        id={id}
        label={t("follow_up.label", { tab: labelOf(tab) })}
        placeholder={t("follow_up.placeholder")}
        value={text}
        uploads={draft.uploads}
        machine={machineOf(tab)}
        onChange={write}
        onAppend={(line) => draft.append(line)}
        onSubmit={send}
        onKey={onKey}
      >
        <Button look="primary" disabled={draft.isEmpty} title={t("composer.send_hint")} onClick={send}>
          {t("composer.send")}
        </Button>
      </ReplyField>
      {draft.error.value && <FieldError>{t("composer.failed", { reason: draft.error.value })}</FieldError>}
    </div>
  );
}
