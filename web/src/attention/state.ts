// Which sessions need the user, and which the user has seen.

import { computed, effect } from "@preact/signals";
import type { Need, Session } from "@/api.gen";
import { canReach, looking, online } from "@/base";
import { sessionsApi } from "@/sessions/api";
import { shownSession } from "@/sessions/selection";
import { beingVerified, sessions } from "@/sessions/state";

export type Needy = Session & { need: Need };

/** Most urgent first, as in `thenq waiting`. */
export const waiting = computed(() =>
  sessions.value
    .filter((session): session is Needy => session.need !== null)
    .filter(({ id, need }) => need.kind !== "finished" || !beingVerified.value.includes(id))
    .sort((a, b) => a.need.group - b.need.group || Date.parse(a.need.since) - Date.parse(b.need.since)),
);

/** The sessions that do not go on until the user answers. */
export const blocked = computed(() => waiting.value.filter(({ need }) => need.group === 0));

export function reportWhatIsSeen(): void {
  let reported: string | undefined;
  effect(() => {
    const session = shownSession.value;
    const unseen = session?.moved || session?.need?.kind === "finished";
    // Once for each change, even if a clock that was set back leaves it unseen.
    const change = session && `${session.id} ${session.since} ${session.need?.since}`;
    if (!looking.value || !session || !canReach(session.machine) || !unseen || change === reported) return;
    reported = change;
    const report = () =>
      sessionsApi.seen(session.id).catch(() => {
        reported = undefined;
      });
    // After the frame that shows it, which a request would hold up.
    requestAnimationFrame(() => setTimeout(report));
  });
}

export function countBlockedInTitle(): void {
  effect(() => {
    const count = online.value ? blocked.value.length : 0;
    document.title = count > 0 ? `(${count}) thenq` : "thenq";
  });
}
