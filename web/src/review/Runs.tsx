import { ShieldCheck } from "lucide-preact";
import type { Verification } from "@/api.gen";
import { stopwatch, t } from "@/base";
import { FAILED } from "@/sessions/status";
import { Output } from "@/ui";
import { Fold } from "./Fold";

/** Each run of the verify command. The last one shows its output if it has failed. */
export function Runs({ verification: { command, runs } }: { verification: Verification }) {
  if (runs.length === 0) return null;
  return (
    <ol aria-label={t("verdict.runs")}>
      {runs.map(({ passed, output, duration }, index) => (
        <li key={index}>
          <Fold
            {...(passed ? ({ icon: ShieldCheck, tone: "good" } as const) : FAILED)}
            startsOpen={!passed && index === runs.length - 1}
            summary={
              <>
                <span>{t(passed ? "verdict.passed" : "verdict.failed")}</span>
                {index > 0 && <span>{t("attempt.retry", { number: index })}</span>}
                <bdi class="ellipsis review-command" title={command}>
                  {command}
                </bdi>
                <span>{stopwatch(Math.max(duration, 1) * 1000, { short: true })}</span>
              </>
            }
          >
            <Output label={t("verdict.output")} text={output || t("verdict.no_output")} />
          </Fold>
        </li>
      ))}
    </ol>
  );
}
