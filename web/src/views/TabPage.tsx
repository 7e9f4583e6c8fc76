import { useLayoutEffect } from "preact/hooks";
import { focusNoteBoxIfFree } from "../input/focus";
import { SessionResults } from "../results/SessionResults";
import { draftOf } from "../state/drafts";
import { takesNotes } from "../state/sending";
import { notesOf, sessionOf } from "../state/store";
import { Composer } from "./Composer";
import { EmptyQueue } from "./EmptyQueue";
import { Footer } from "./Footer";
import { Header } from "./Header";
import { History } from "./History";
import { HoldLine } from "./HoldLine";
import { Queue } from "./Queue";
import { ReportPage } from "./ReportPage";
import { SessionNotices } from "./SessionNotices";
import { tabElementId } from "./TabList";

export function TabPage({ tab }: { tab: string }) {
  const session = sessionOf(tab);
  const notes = notesOf(tab);
  const live = takesNotes(session);
  // After each change too: the row or button that had the focus may be gone.
  useLayoutEffect(focusNoteBoxIfFree);
  if (session && session.report !== null) return <ReportPage session={session} />;

  return (
    <div class="page" role="tabpanel" aria-labelledby={tabElementId(tab)}>
      <Header session={session} />
      {session && <SessionNotices session={session} />}
      <Composer draft={draftOf(tab)} tab={tab} canSend={live} />
      {session && live && <HoldLine session={session} notes={notes} />}
      <div class="scroller">
        {notes.length > 0 ? <Queue notes={notes} canSend={live} /> : <EmptyQueue session={session} />}
        {session && <SessionResults session={session} />}
        <History tab={tab} notes={notes} />
      </div>
      {session && live && <Footer session={session} notes={notes} />}
    </div>
  );
}
