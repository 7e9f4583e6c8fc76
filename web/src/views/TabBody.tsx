import { useLayoutEffect } from "preact/hooks";
import { focusHomeIfFree } from "../input/focus";
import { SessionResults } from "../results/SessionResults";
import { draftOf } from "../state/drafts";
import { takesNotes } from "../state/sending";
import { notesOf, sessionOf } from "../state/store";
import { Composer } from "./Composer";
import { EmptyQueue } from "./EmptyQueue";
import { Footer } from "./Footer";
import { History } from "./History";
import { HoldLine } from "./HoldLine";
import { Queue } from "./Queue";
import { SessionNotices } from "./SessionNotices";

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
        {notes.length > 0 ? <Queue notes={notes} canSend={live} /> : <EmptyQueue session={session} />}
        {session && <SessionResults session={session} />}
        <History tab={tab} notes={notes} />
      </div>
      {session && live && <Footer session={session} notes={notes} />}
    </>
  );
}
