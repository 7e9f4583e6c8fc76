import { api, type Decision } from "../api";
import type { Request, Session } from "../api.gen";
import { type Key, t } from "../catalog";
import { sendAnswer } from "../state/answers";

export interface RequestProps {
  session: Session;
  request: Request;
  /** See SteadyButton. */
  place: string;
}

export function decide({ session, request }: RequestProps, decision: Decision, done: Key): void {
  const text = t(done, { tool: request.tool, tab: session.label });
  sendAnswer(session, () => api.decide(session.id, request.id, decision), { text });
}
