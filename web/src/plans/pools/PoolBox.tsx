import { untracked } from "@preact/signals";
import { Plus } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { machineOf, t } from "@/base";
import { Draft } from "@/notes/drafts";
import { ReplyField } from "@/notes/textBox/ReplyField";
import { IDEABOX } from "@/sessions/state";
import { Button, FieldError } from "@/ui";

const drafts = new Map<string, Draft>();

function draftFor(directory: string): Draft {
  // A key of the memory is one part of an address.
  const draft = drafts.get(directory) ?? untracked(() => new Draft(`pool-${directory.replaceAll("/", ":")}`));
  drafts.set(directory, draft);
  return draft;
}

/** The box opens on demand, since an open one would take the files that are dropped for the note box. */
export function PoolBox({ directory }: { directory: string }) {
  const [draft, id] = [draftFor(directory), `pool-${encodeURIComponent(directory)}`];
  const [opened, setOpened] = useState<boolean>();
  const add = () => draft.submit(IDEABOX, false, directory);

  useLayoutEffect(() => {
    if (opened !== undefined) document.getElementById(id)?.focus();
  }, [opened]);

  function write(words: string) {
    setOpened(true);
    draft.write(words);
  }

  function onKey(event: KeyboardEvent) {
    if (event.key !== "Escape" || !draft.isEmpty) return;
    event.preventDefault();
    setOpened(false);
  }

  if (!opened && !draft.text.value)
    return (
      <Button id={id} look="quiet" icon={Plus} local onClick={() => setOpened(true)}>
        {t("pools.add")}
      </Button>
    );
  return (
    <div class="pool-box">
      <ReplyField
        id={id}
        label={t("pools.add")}
        placeholder={t("pools.placeholder")}
        value={draft.text.value}
        uploads={draft.uploads}
        machine={machineOf(directory)}
        onChange={write}
        onAppend={(line) => draft.append(line)}
        onSubmit={add}
        onKey={onKey}
      >
        <Button look="primary" disabled={draft.isEmpty} onClick={add}>
          {t("composer.add")}
        </Button>
      </ReplyField>
      {draft.error.value && <FieldError>{t("composer.failed", { reason: draft.error.value })}</FieldError>}
    </div>
  );
}
