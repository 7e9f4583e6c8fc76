import { useLayoutEffect } from "preact/hooks";
import { focusHomeIfFree, isAway, machineOf, online } from "@/base";
import { Footer } from "@/delivery/Footer";
import { HoldLine } from "@/delivery/HoldLine";
import { offerFor } from "@/delivery/holds";
import { Composer } from "@/notes/Composer";
import { draftOf } from "@/notes/drafts";
import { LeftDrafts } from "@/notes/drafts/LeftDrafts";
import { EmptyQueue } from "@/notes/queue/EmptyQueue";
import type { RowExtras } from "@/notes/queue/noteMenu";
import { Queue } from "@/notes/queue/Queue";
import { TabResults } from "@/notes/results/TabResults";
import { useResults } from "@/notes/results/useResults";
import { notesOf } from "@/notes/state";
import { Pools } from "@/plans/pools/Pools";
import { openNewSession } from "@/projects/launch/NewSessionDialog";
import { sessionOf, takesNotes } from "@/sessions/state";
import { OnMachine } from "@/ui";
import { SessionNotices } from "./SessionNotices";
import "./TabBody.css";

const EXTRAS: RowExtras = {
  sendLabel: (note) => offerFor(note).send,
  startSessionWith: (note) => openNewSession({ note }),
};

/** What is to come, and under it what came back. Only a tab that has neither teaches the first step. */
function Lists({ tab }: { tab: string }) {
  const [session, notes, results] = [sessionOf(tab), notesOf(tab), useResults(tab)];
  const isEmpty =
    notes.length === 0 && (results.notes ? results.notes.length === 0 : !online.value) && !isAway(machineOf(tab));
  useLayoutEffect(focusHomeIfFree);
  return (
    <div class="scroller">
      {notes.length > 0 && <Queue notes={notes} canSend={takesNotes(session)} extras={EXTRAS} />}
      {isEmpty && <EmptyQueue session={session} />}
      <Pools session={session} />
      <TabResults results={results} />
    </div>
  );
}

/** All of a tab's page below its header. */
export function TabBody({ tab }: { tab: string }) {
  const session = sessionOf(tab);
  const notes = notesOf(tab);
  const live = takesNotes(session);
  // After each change too: the row or button that had the focus may be gone.
  useLayoutEffect(focusHomeIfFree);
  return (
    <>
      {session && (
        <OnMachine name={session.machine}>
          <SessionNotices session={session} />
        </OnMachine>
      )}
      <Composer draft={draftOf(tab)} tab={tab} canSend={live} />
      <LeftDrafts tab={tab} />
      {session && live && <HoldLine session={session} notes={notes} />}
      <Lists key={tab} tab={tab} />
      {session && live && <Footer session={session} notes={notes} />}
    </>
  );
}
