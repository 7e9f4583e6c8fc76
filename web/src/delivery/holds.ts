// What Send will do under each hold. The backend decides; this only finds the words for it.

import { type Note, OVERRIDDEN_BY } from "@/api.gen";
import type { Key } from "@/base";
import type { Override } from "@/notes/api";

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
const FORCE = anyway("send.anyway_hint", { force: true });
const AFTER_CLEAR: Offer = { send: "send.after_clear", override: anyway("send.uncleared_hint", { force: true }) };
const STOPPED: Offer = { send: "send.anyway", override: anyway("send.anyway_hint", {}), needsUser: true };

const USUAL: Record<string, Offer> = { send: STOPPED, force: { ...WHEN_SAFE, override: FORCE } };
const UNPARK: Offer = { send: "send.unpark" };
const EARLY: Offer = { send: "send.early" };
const AFTER_NOTE: Offer = { send: "send.after_note" };

/** The holds that have words of their own. Any other gets the usual ones for what overrides it. */
const OFFERS: Partial<Record<Hold, Offer>> = {
  offline: { send: "send.when_reachable" },
  no_agent: { send: "send.when_back", needsUser: true },
  no_route: { send: "send.when_reachable", needsUser: true },
  editing: { send: "send.after_edit" },
  paused: { send: "send.after_pause", override: FORCE },
  parked: UNPARK,
  scheduled: EARLY,
  after: AFTER_NOTE,
  check: { send: "send.after_check" },
  no_clear: { ...AFTER_CLEAR, needsUser: true },
  clearing: AFTER_CLEAR,
  busy: { send: "send.after_turn", override: { label: "send.steer", hint: "send.steer_hint", with: { now: true } } },
  verifying: { send: "send.after_verdict" },
  checkout_busy: { send: "send.when_safe" },
  question: { send: "send.after_answer", override: anyway("send.as_answer_hint", { force: true }), needsUser: true },
  background: { send: "send.after_background", override: FORCE },
  auto_off: GOES_NOW,
  budget: { ...GOES_NOW, needsUser: true },
};

export function offerFor(note: Note): Offer {
  if (note.waits_for && note.at) return EARLY;
  if (note.waits_for === "after_failed") return AFTER_NOTE;
  if (note.waits_for && note.awaited && note.awaited.status !== "done") return AFTER_NOTE;
  const offer = note.hold ? (OFFERS[note.hold] ?? USUAL[OVERRIDDEN_BY[note.hold] ?? ""] ?? WHEN_SAFE) : GOES_NOW;
  const atOnce = offer.send === "send.now" || offer === UNPARK;
  if (atOnce && note.check) return { ...offer, send: "send.after_check" };
  return atOnce && note.fresh ? { ...offer, send: "send.clear_first" } : offer;
}

/** The note that goes first: one that the user sent, else the first in the queue. One that waits on a condition is passed. */
export function nextNote(notes: Note[]): Note | undefined {
  const inLine = notes.filter((note) => !note.waits_for);
  return inLine.find((note) => note.status === "armed") ?? inLine.find((note) => note.status === "queued");
}
