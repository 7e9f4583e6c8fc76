import type { Session } from "@/api.gen";
import { ageWords, elapsed } from "@/base";
import { lookOf, stateWords } from "./status";
import "./StatePill.css";

export function StatePill({ session, words = stateWords(session) }: { session: Session; words?: string }) {
  const { icon: Icon, tone } = lookOf(session);
  const age = ageWords(session.machine);
  return (
    <p class="state-pill" data-tone={age ? "neutral" : tone}>
      <Icon />
      <span class="ellipsis">{words}</span>
      <time dateTime={session.stale_since ?? session.since}>{age ?? elapsed(session.since)}</time>
    </p>
  );
}
