import { CircleCheck, FileDiff, Hand } from "lucide-preact";
import { Fragment } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, focusPageIfFree, keysOf, plural, showPage, t } from "@/base";
import { notesApi } from "@/notes/api";
import { isStuck } from "@/notes/conditions/WaitsFor";
import { ResultCard, resultKey } from "@/notes/results/ResultCard";
import { openReview } from "@/notes/results/reviewing";
import { useResults } from "@/notes/results/useResults";
import { notesOf, tabOf } from "@/notes/state";
import { goToTab } from "@/sessions/navigation";
import { TabHeading } from "@/sessions/SessionHeading";
import { sessions, unreadCount } from "@/sessions/state";
import { Button, Empty, Notice, PageFrame, Shortcut, ShowOlder } from "@/ui";
import { Group } from "./Group";
import { waiting } from "./state";
import "./ResultsPage.css";

function UnfinishedNotice({ title, show }: { title: string; show: () => void }) {
  return (
    <Notice icon={Hand} title={title}>
      <Button local onClick={show}>
        {t("results.show")}
      </Button>
    </Notice>
  );
}

/** The sessions and notes that are stuck, above the results. */
function Unfinished() {
  const stopped = waiting.value.filter(({ need }) => need.kind !== "finished").length;
  return (
    <div class="unfinished">
      {stopped > 0 && <UnfinishedNotice title={plural("tabs.blocked", stopped)} show={() => showPage("needs")} />}
      {sessions.value.map(({ id, label: tab }) => {
        const count = notesOf(id).filter(isStuck).length;
        return (
          count > 0 && (
            <UnfinishedNotice key={id} title={plural("results.stuck", count, { tab })} show={() => goToTab(id)} />
          )
        );
      })}
    </div>
  );
}

function ReviewAll() {
  return (
    <Button look="quiet" icon={FileDiff} onClick={() => openReview()}>
      {t("review.all")}
      <Shortcut keys={keysOf("page.review")} />
    </Button>
  );
}

function ResultGroup({ name, notes }: { name: "new" | "earlier"; notes: Note[] }) {
  if (notes.length === 0) return null;
  return (
    <Group title={t(`results.group.${name}`)} action={name === "new" && <ReviewAll />}>
      {[...new Set(notes.map(tabOf))].map((tab) => {
        const own = notes.filter((note) => tabOf(note) === tab);
        return (
          <Fragment key={tab}>
            <TabHeading tab={tab} label={own[0]?.session_label} />
            <ol>
              {own.map((note) => (
                <ResultCard key={resultKey(note)} note={note} isNew={note.unread} />
              ))}
            </ol>
          </Fragment>
        );
      })}
    </Group>
  );
}

export function ResultsPage() {
  const { notes, isNew, showOlder } = useResults(sessions.value);
  useLayoutEffect(focusPageIfFree);
  const markAll = unreadCount.value > 0 && (
    <Button look="quiet" onClick={() => attempt(notesApi.markRead({ session: "*" }))}>
      {t("results.all_read")}
    </Button>
  );
  return (
    <PageFrame title={t("results.title")} about={t("results.about")} actions={markAll}>
      <Unfinished />
      {notes?.length === 0 && (
        <Empty icon={CircleCheck} title={t("results.empty.title")} text={t("results.empty.body")} />
      )}
      <ResultGroup name="new" notes={notes?.filter(isNew) ?? []} />
      <ResultGroup name="earlier" notes={notes?.filter((note) => !isNew(note)) ?? []} />
      <ShowOlder label="results.older" onClick={showOlder} />
    </PageFrame>
  );
}
