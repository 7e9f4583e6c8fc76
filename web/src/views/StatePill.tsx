import type { Session } from "../api.gen";
import { elapsed } from "../time";
import { STATES, stateWords } from "./states";

export function StatePill({ session }: { session: Session }) {
  const { icon: Icon, tone } = STATES[session.state];
  return (
    <p class="state-pill" data-tone={tone}>
      <Icon />
      {stateWords(session)}
      <time dateTime={session.since}>{elapsed(session.since)}</time>
    </p>
  );
}
