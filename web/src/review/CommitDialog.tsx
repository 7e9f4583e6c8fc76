import { useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { KEYS, keep, recall, t } from "@/base";
import { FormDialog, useTask } from "@/ui";
import { reviewApi } from "./api";
import "./CommitDialog.css";

interface Props {
  note: Note;
  suggestion: string;
  onDone(note: Note): Promise<unknown>;
}

/** A message that was changed is there again after a refusal or a closed window. */
export function CommitDialog({ note, suggestion, onDone }: Props) {
  const key = `commit-${note.id}`;
  const [message, setMessage] = useState(() => recall<string>(key) ?? suggestion);
  const task = useTask();
  const commit = () =>
    task.finish(async () => {
      const committed = await reviewApi.commit(note.id, message);
      keep(key, null);
      await onDone(committed);
    });

  function write(text: string) {
    setMessage(text);
    keep(key, text.trim() && text !== suggestion ? text : null);
  }

  return (
    <FormDialog
      title={t("commit.title")}
      task={task}
      progress={t("worktree.working")}
      action={t("review.commit")}
      disabled={!message.trim()}
      onSubmit={commit}
    >
      <textarea
        class="input commit-message"
        rows={6}
        dir="auto"
        data-autofocus
        aria-label={t("commit.message")}
        value={message}
        onInput={(event) => write(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          if (message.trim()) commit();
        }}
      />
      <p class="hint">{t("commit.about", { keys: KEYS.newLine })}</p>
    </FormDialog>
  );
}
