// Half-written answers. Each belongs to one question or request, and is never offered to the next.

import { effect, signal, untracked } from "@preact/signals";
import type { Session } from "@/api.gen";
import { attempt, isAway, loaded, showToast, type Toast, t } from "@/base";
import { moveToNoteBox } from "@/notes/drafts";
import { keepOwn, ownKeys, recallOwn, seated } from "@/notes/drafts/seat";
import { Uploads } from "@/notes/textBox/uploads";
import { sessions } from "@/sessions/state";

const PREFIX = "answer-";

export interface Answer {
  /** The request's id, or the question. */
  to: string;
  /** A reply, or the reason for a denial. */
  text: string;
  /** By the number of the multiple-choice question: the labels that are ticked, and the user's own words. */
  ticked: Record<number, string[]>;
  own: Record<number, string>;
}

const written = signal(new Map<string, Answer>());
const underWay = signal<string[]>([]);
const uploads = new Map<string, Uploads>();

export const replyBoxId = ({ id }: Session): string => `reply-${id}`;

const asked = (session?: Session) => (session?.state === "ended" ? null : (session?.request?.id ?? session?.question));

function store(tab: string, answer: Answer | null): void {
  const next = new Map(written.peek());
  if (answer) next.set(tab, answer);
  else next.delete(tab);
  written.value = next;
  keepOwn(PREFIX + tab, answer);
}

export function answerOf(session: Session): Answer {
  const [answer, to] = [written.value.get(session.id), asked(session) ?? ""];
  return answer?.to === to ? answer : { to, text: "", ticked: {}, own: {} };
}

export function writeAnswer(session: Session, change: Partial<Answer>): void {
  const [earlier, answer] = [written.value.get(session.id), answerOf(session)];
  if (earlier && earlier !== answer) rescue(session.id, earlier);
  store(session.id, { ...answer, ...change });
}

export function uploadsOf({ id }: Session): Uploads {
  const found = uploads.get(id) ?? new Uploads();
  uploads.set(id, found);
  return found;
}

export const isAnswering = (session: Session): boolean => underWay.value.includes(session.id);

/** The words stay until the backend has taken them. Says whether it has. */
export async function sendAnswer(session: Session, send: () => Promise<unknown>, success?: Toast): Promise<boolean> {
  if (isAnswering(session)) return false;
  // An answer is never kept for later: by then it could meet another question.
  if (isAway(session.machine)) {
    showToast({ text: t("machines.card_waits", { name: session.machine ?? "" }), failed: true });
    return false;
  }
  const sent = written.value.get(session.id);
  underWay.value = [...underWay.value, session.id];
  const taken = await attempt(send(), success);
  if (taken && written.value.get(session.id) === sent) store(session.id, null);
  underWay.value = underWay.value.filter((id) => id !== session.id);
  return taken;
}

function rescue(from: string, { text, own }: Answer): void {
  const words = [text, ...Object.values(own)].filter((each) => each.trim()).join("\n");
  if (words) moveToNoteBox(words, from, "toast.answer_rescued");
  store(from, null);
}

/** Words for something that is no longer asked move to the note box. */
export function rescueAnswers(): void {
  let restored = false;
  effect(() => {
    if (!loaded.value || !seated.value) return;
    for (const key of restored ? [] : ownKeys(PREFIX)) {
      const [tab, answer] = [key.slice(PREFIX.length), recallOwn<Answer>(key)];
      if (answer && !written.peek().has(tab)) store(tab, answer);
    }
    restored = true;
    const open = new Map(sessions.value.map((session) => [session.id, asked(session)]));
    for (const [tab, answer] of written.value) {
      if (answer.to !== open.get(tab) && !underWay.value.includes(tab)) untracked(() => rescue(tab, answer));
    }
  });
}
