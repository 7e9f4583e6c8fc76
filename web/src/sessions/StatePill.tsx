import type { Session } from "@/api.gen";
import { elapsed } from "@/base";
import { lookOf, stateWords } from "./status";
import "./StatePill.css";

export function StatePill({ session }: { session: Session }) {
  const { icon: Icon, tone } = lookOf(session);
  return (
    <p class="state-pill" data-tone={tone}>
      <Icon />
      {stateWords(session)}
      <time dateTime={session.since}>{elapsed(session.since)}</time>
    </p>
  );
}
