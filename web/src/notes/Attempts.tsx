import type { Attempt, Note } from "@/api.gen";
import { t } from "@/base";
import { ClampedText, Time } from "@/ui";
import "./Attempts.css";

function nameOf({ attempts }: Note, { number, retry }: Attempt): string {
  const retries = attempts.filter((each) => each.retry && each.number <= number).length;
  return retry ? t("attempt.retry", { number: retries }) : t("attempt.number", { number: number - retries });
}

function outcomeWords({ attempts, verification }: Note, { number, outcome }: Attempt): string {
  const next = attempts.find((each) => each.number > number);
  // Only a failure leads to a retry.
  if (outcome === "done" && (next ? next.retry : verification?.state === "retrying")) return t("verdict.failed");
  return outcome === "unknown" ? t("attempt.unknown") : t(`status.${outcome}`);
}

function Line({ note, attempt }: { note: Note; attempt: Attempt }) {
  const { cause, sent_at, result } = attempt;
  return (
    <li>
      <p class="facts">
        <span>{nameOf(note, attempt)}</span>
        <span>{outcomeWords(note, attempt)}</span>
        {sent_at && <Time at={sent_at} />}
        {cause && <span>{t(`cause.${cause}`)}</span>}
      </p>
      {result && <ClampedText class="note-result" text={result} />}
    </li>
  );
}

function isToldByStatus({ attempts, status, verification }: Note): boolean {
  const outcome = attempts.at(-1)?.outcome;
  if (status === "running" && (outcome === "unconfirmed" || verification?.state === "running")) return true;
  return outcome === status || (outcome === "unknown" && status === "cut_short");
}

/** The note's hand-overs, without the last if its status already tells of that one. */
export function Attempts({ note }: { note: Note }) {
  const shown = isToldByStatus(note) ? note.attempts.slice(0, -1) : note.attempts;
  if (shown.length === 0) return null;
  return (
    <ol class="attempts" aria-label={t("attempt.list")}>
      {shown.map((attempt) => (
        <Line key={attempt.number} note={note} attempt={attempt} />
      ))}
    </ol>
  );
}
