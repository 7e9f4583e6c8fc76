import type { Attempt, Note } from "@/api.gen";
import { t } from "@/base";
import { ClampedText, Time } from "@/ui";
import "./Attempts.css";

function Line({ attempt: { number, outcome, cause, sent_at, result } }: { attempt: Attempt }) {
  return (
    <li>
      <p class="facts">
        <span>{t("attempt.number", { number })}</span>
        <span>{outcome === "unknown" ? t("attempt.unknown") : t(`status.${outcome}`)}</span>
        {sent_at && <Time at={sent_at} />}
        {cause && <span>{t(`cause.${cause}`)}</span>}
      </p>
      {result && <ClampedText class="note-result" text={result} />}
    </li>
  );
}

/** The note's hand-overs, without the last if its status already tells of that one. */
export function Attempts({ note }: { note: Note }) {
  const last = note.attempts.at(-1);
  const isTold = last?.outcome === note.status || (last?.outcome === "unknown" && note.status === "cut_short");
  const shown = isTold ? note.attempts.slice(0, -1) : note.attempts;
  if (shown.length === 0) return null;
  return (
    <ol class="attempts" aria-label={t("attempt.list")}>
      {shown.map((attempt) => (
        <Line key={attempt.number} attempt={attempt} />
      ))}
    </ol>
  );
}
