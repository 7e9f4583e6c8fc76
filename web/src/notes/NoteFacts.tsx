import type { Note } from "@/api.gen";
import { moment, t } from "@/base";
import { ChangeFacts } from "./ChangeFacts";
import { Origin } from "./Origin";
import { statusWords } from "./outcome";
import { isWaiting } from "./state";
import { Whereabouts, whereabouts } from "./Whereabouts";

export function NoteFacts({ note }: { note: Note }) {
  const hasMarks = note.command || note.project || note.author || note.plan || whereabouts(note);
  if (note.status === "queued" && !hasMarks) return null;
  const at = isWaiting(note) ? null : note.sent_at;
  return (
    <p class="facts">
      {note.status !== "queued" && (
        <span class="note-status">{note.waits_for ? t("note.waits") : statusWords(note)}</span>
      )}
      {!isWaiting(note) && <ChangeFacts note={note} />}
      {at && (
        <time dateTime={at} title={note.route ? t("log.sent", { reason: t(`route.${note.route}`) }) : undefined}>
          {t("note.sent_at", { time: moment(at) })}
        </time>
      )}
      {note.command && <span>{t("note.command")}</span>}
      {note.project && <bdi>{note.project}</bdi>}
      <Origin note={note} />
      <Whereabouts note={note} />
    </p>
  );
}
