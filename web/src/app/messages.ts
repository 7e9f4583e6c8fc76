// What the backend pushes: the whole state on connecting, and then one tab at a time. Of a plan or a pool it
// only says that it has changed.

import { batch } from "@preact/signals";
import type { Note, Session, State } from "@/api.gen";
import { loaded, settings } from "@/base";
import { paused } from "@/delivery/state";
import { replaceNotes, updateNotes } from "@/notes/state";
import { allSharedChanged, sharedChanged } from "@/plans/refresh";
import { restorable } from "@/projects/state";
import { IDEABOX, lastUsed, sessions, updateSession } from "@/sessions/state";
import { problems } from "@/setup/state";

export type Message =
  | ({ type: "state" } & State)
  | { type: "tab"; session: Session | null; notes: Note[]; order: string[] | null }
  | { type: "shared"; tab: string };

export function applyMessage(message: Message): void {
  batch(() => {
    if (message.type === "tab") {
      if (message.session) updateSession(message.session);
      updateNotes(message.session?.id ?? IDEABOX, message.notes, message.order);
    } else if (message.type === "shared") {
      sharedChanged(message.tab);
    } else if (message.type === "state") {
      sessions.value = message.sessions;
      replaceNotes(message.notes);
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
