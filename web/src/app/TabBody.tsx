import { useLayoutEffect } from "preact/hooks";
import { focusHomeIfFree } from "@/base";
import { Footer } from "@/delivery/Footer";
import { HoldLine } from "@/delivery/HoldLine";
import { offerFor } from "@/delivery/holds";
import { Composer } from "@/notes/Composer";
import { draftOf } from "@/notes/drafts";
import { History } from "@/notes/History";
import { EmptyQueue } from "@/notes/queue/EmptyQueue";
import type { RowExtras } from "@/notes/queue/noteMenu";
import { Queue } from "@/notes/queue/Queue";
import { SessionResults } from "@/notes/results/SessionResults";
import { notesOf } from "@/notes/state";
import { Pools } from "@/plans/pools/Pools";
import { openNewSession } from "@/projects/launch/NewSessionDialog";
import { sessionOf, takesNotes } from "@/sessions/state";
import { SessionNotices } from "./SessionNotices";
import "./TabBody.css";

const EXTRAS: RowExtras = {
  sendLabel: (note) => offerFor(note).send,
  startSessionWith: (note) => openNewSession({ note }),
};

/** All of a tab's page below its header. */
export function TabBody({ tab }: { tab: string }) {
  const session = sessionOf(tab);
  const notes = notesOf(tab);
  const live = takesNotes(session);
  // After each change too: the row or button that had the focus may be gone.
  useLayoutEffect(focusHomeIfFree);
  return (
    <>
      {session && <SessionNotices session={session} />}
      <Composer draft={draftOf(tab)} tab={tab} canSend={live} />
      {session && live && <HoldLine session={session} notes={notes} />}
      <div class="scroller">
        {notes.length > 0 ? <Queue notes={notes} canSend={live} extras={EXTRAS} /> : <EmptyQueue session={session} />}
        <Pools session={session} />
        {session && <SessionResults session={session} />}
        <History tab={tab} notes={notes} />
      </div>
      {session && live && <Footer session={session} notes={notes} />}
    </>
  );
}
