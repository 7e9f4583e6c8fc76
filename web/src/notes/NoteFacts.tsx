import type { Note } from "@/api.gen";
import { moment, t } from "@/base";
import { isWaiting } from "./state";
import { statusWords } from "./words";

export function NoteFacts({ note }: { note: Note }) {
  if (note.status === "queued" && !note.command && !note.project) return null;
  const at = note.closed_at ?? (isWaiting(note) ? null : note.sent_at);
  return (
    <p class="facts">
      {note.status !== "queued" && (
        <span class="note-status">{note.waits_for ? t("note.waits") : statusWords(note)}</span>
      )}
      {at && (
        <time dateTime={at} title={note.route ? t("log.sent", { reason: t(`route.${note.route}`) }) : undefined}>
          {note.closed_at ? moment(at) : t("note.sent_at", { time: moment(at) })}
        </time>
      )}
      {note.command && <span>{t("note.command")}</span>}
      {note.project && <bdi>{note.project}</bdi>}
    </p>
  );
}
