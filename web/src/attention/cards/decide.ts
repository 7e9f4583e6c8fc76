import type { Request, Session } from "@/api.gen";
import { type Key, t } from "@/base";
import { moveToNoteBox } from "@/notes/drafts";
import { sendAnswer } from "../answers";
import { attentionApi, type Decision } from "../api";

export interface RequestProps {
  session: Session;
  request: Request;
  /** See SteadyButton. */
  place: string;
}

/** `unsent` are typed words that this decision has no place for. They go to the note box. */
export async function decide(
  { session, request }: RequestProps,
  decision: Decision,
  done: Key,
  unsent = "",
): Promise<void> {
  const text = t(done, { tool: request.tool, tab: session.label });
  const taken = await sendAnswer(session, () => attentionApi.decide(session.id, request.id, decision), { text });
  if (taken && unsent.trim()) moveToNoteBox(unsent, session.id, "toast.answer_unsent");
}
