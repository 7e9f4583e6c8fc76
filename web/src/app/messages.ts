// What the backend pushes: the whole state on connecting, and then one tab at a time. Of a plan or a pool it
// only says that it has changed.

import { batch } from "@preact/signals";
import type { Machine, Note, Session, State } from "@/api.gen";
import { isAway, loaded, machineOf, machines, onMachine, settings } from "@/base";
import { paused } from "@/delivery/state";
import { replaceNotes, updateNotes } from "@/notes/state";
import { allSharedChanged, sharedChanged } from "@/plans/refresh";
import { restorable } from "@/projects/state";
import { IDEABOX, lastUsed, sessions, updateSession } from "@/sessions/state";
import { problems } from "@/setup/state";

export type Message =
  | ({ type: "state" } & State)
  | { type: "tab"; session: Session | null; notes: Note[]; order: string[] | null }
  | { type: "shared"; tab: string }
  | { type: "machines"; machines: Machine[] };

/** From here on a remote's session has its machine in its name, and in its folder, which so leads to that machine. */
function asShown(session: Session): Session {
  const { machine, label, cwd } = session;
  return { ...session, label: onMachine(machine, label), cwd: onMachine(machine, cwd) };
}

/** Every note for a remote is kept here for a moment. While that is in reach, nothing holds it. */
const onItsWay = (note: Note): Note =>
  note.hold === "offline" && !isAway(machineOf(note.session)) ? { ...note, hold: null, hold_detail: null } : note;

export function applyMessage(message: Message): void {
  batch(() => {
    if (message.type === "tab") {
      if (message.session) updateSession(asShown(message.session));
      updateNotes(message.session?.id ?? IDEABOX, message.notes.map(onItsWay), message.order);
    } else if (message.type === "shared") {
      sharedChanged(message.tab);
    } else if (message.type === "machines") {
      machines.value = message.machines;
    } else if (message.type === "state") {
      machines.value = message.machines;
      sessions.value = message.sessions.map(asShown);
      replaceNotes(message.notes.map(onItsWay));
      settings.value = message.settings;
      problems.value = message.problems;
      lastUsed.value = message.last_used;
      paused.value = message.paused;
      restorable.value = message.restorable;
      allSharedChanged();
      loaded.value = true;
    }
  });
}
