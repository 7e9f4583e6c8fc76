// What Send will do under each hold. The backend decides; this only finds the words for it.
import type { Override } from "../api";
import type { Note, Session } from "../api.gen";
import type { Key } from "../catalog";

type Hold = NonNullable<Note["hold"]>;

interface Offer {
  /** What a plain Send does. */
  send: Key;
  /** The way past the hold, if there is one. */
  override?: { label: Key; hint: Key; with: Override };
  /** The queue does not go on until the user acts. */
  needsUser?: boolean;
}

const GOES_NOW: Offer = { send: "send.now" };
const WHEN_SAFE: Offer = { send: "send.when_safe", needsUser: true };
const anyway = (hint: Key, override: Override) => ({ label: "send.anyway" as const, hint, with: override });
const STOPPED: Offer = { send: "send.anyway", override: anyway("send.anyway_hint", {}), needsUser: true };

const OFFERS: Record<Hold, Offer> = {
  no_agent: { send: "send.when_back", needsUser: true },
  no_route: { send: "send.when_reachable", needsUser: true },
  dialog: WHEN_SAFE,
  unconfirmed: WHEN_SAFE,
  editing: { send: "send.after_edit" },
  busy: { send: "send.after_turn", override: { label: "send.steer", hint: "send.steer_hint", with: { now: true } } },
  question: { send: "send.after_answer", override: anyway("send.as_answer_hint", { force: true }), needsUser: true },
  limit: STOPPED,
  error: STOPPED,
  interrupted: STOPPED,
  unread_turn: STOPPED,
  background: { send: "send.after_background", override: anyway("send.anyway_hint", { force: true }) },
  draft: WHEN_SAFE,
  copy_mode: WHEN_SAFE,
  unknown_screen: WHEN_SAFE,
  auto_off: GOES_NOW,
  budget: { ...GOES_NOW, needsUser: true },
};

export const offerFor = (note: Note): Offer => (note.hold ? OFFERS[note.hold] : GOES_NOW);

export const takesNotes = (session: Session | undefined): boolean =>
  session !== undefined && session.state !== "ended" && session.report === null;

/** The note that goes first: one that the user sent, else the first in the queue. */
export function nextNote(notes: Note[]): Note | undefined {
  return notes.find((note) => note.status === "armed") ?? notes.find((note) => note.status === "queued");
}
