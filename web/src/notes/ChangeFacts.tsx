import { GitCommitHorizontal, ShieldCheck, TriangleAlert, Undo2 } from "lucide-preact";
import type { Note } from "@/api.gen";
import { t } from "@/base";
import { isUndone, retryWords } from "./outcome";
import "./ChangeFacts.css";

export function LineCounts({ lines_added, lines_removed }: { lines_added: number; lines_removed: number }) {
  if (lines_added + lines_removed === 0) return null;
  return (
    <span class="line-counts" title={t("chips.lines")}>
      <span data-tone="good">+{lines_added}</span> <span data-tone="danger">−{lines_removed}</span>
    </span>
  );
}

/** Items of a `.facts` line, after the note's status, which tells of a failure itself. */
export function ChangeFacts({ note }: { note: Note }) {
  const { status, verdict, verification, change } = note;
  return (
    <>
      {verification?.state === "running" && verification.runs.length > 0 && <span>{retryWords(verification)}</span>}
      {verdict === "passed" && (
        <span class="fact" data-tone="good" title={verification?.command}>
          <ShieldCheck />
          {t("verdict.passed")}
        </span>
      )}
      {verification?.state === "stopped" && status === "done" && <span>{t("verdict.none")}</span>}
      {verdict === "failed" && isUndone(note) && <span>{t("verdict.failed")}</span>}
      {verdict === "failed" && verification?.accepted && !change?.undone && <span>{t("verdict.accepted")}</span>}
      {change && <LineCounts {...change} />}
      {change?.commit && (
        <span class="fact">
          <GitCommitHorizontal />
          {t("change.committed")}
        </span>
      )}
      {change?.undone && !isUndone(note) && (
        <span class="fact" data-tone="attention">
          <Undo2 />
          {t("change.undone")}
        </span>
      )}
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  if (warnings.length === 0) return null;
  return (
    <ul class="note-warnings">
      {warnings.map((warning) => (
        <li key={warning}>
          <TriangleAlert />
          <bdi class="prose">{warning}</bdi>
        </li>
      ))}
    </ul>
  );
}
