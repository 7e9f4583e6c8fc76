// Who needs the user, and what the user has looked at.
import { computed, effect, signal } from "@preact/signals";
import type { Need, Session } from "@/api.gen";
import { api } from "@/base/api";
import { online, sessionOf, sessions } from "@/base/state";
import { pageId, selectedTab } from "@/sessions/selection";

export type Needy = Session & { need: Need };

/** Most urgent first, as in `thenq waiting`. */
export const waiting = computed(() =>
  sessions.value
    .filter((session): session is Needy => session.need !== null)
    .sort((a, b) => a.need.group - b.need.group || Date.parse(a.need.since) - Date.parse(b.need.since)),
);

/** The sessions that do not go on until the user answers. */
export const blocked = computed(() => waiting.value.filter(({ need }) => need.group === 0));

/** The session whose own page is open. */
export const shownSession = computed(() => (pageId.value ? undefined : sessionOf(selectedTab.value)));

const isLooking = () => !document.hidden && document.hasFocus();

/** The page is on the screen and has the focus. */
export const looking = signal(isLooking());

export function reportWhatIsSeen(): void {
  const update = () => {
    looking.value = isLooking();
  };
  addEventListener("focus", update);
  addEventListener("blur", update);
  document.addEventListener("visibilitychange", update);
  update();
  let reported: string | undefined;
  effect(() => {
    const session = shownSession.value;
    const unseen = session?.moved || session?.need?.kind === "finished";
    // Once for each change, even if a clock that was set back leaves it unseen.
    const change = session && `${session.id} ${session.since} ${session.need?.since}`;
    if (!looking.value || !online.value || !session || !unseen || change === reported) return;
    reported = change;
    const report = () =>
      api.seen(session.id).catch(() => {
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
