import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { noteRows, plural, t, type Where } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { tabs } from "@/sessions/state";
import { Empty, Gaps, PageFrame, SearchBox, ShowOlder, stepThroughFound, useGathered } from "@/ui";
import { notesApi } from "./api";
import { merged } from "./results/merged";
import { RESULT_ROWS, useTabStop } from "./results/ResultList";
import { ResultRow } from "./results/ResultRow";
import { isShared, notesCue, tabOf } from "./state";

const PAGE = 50;
export const searchWords = signal("");

function reveal(note: Note): void {
  goToTab(tabOf(note));
  requestAnimationFrame(() =>
    noteRows()
      .find((row) => row.dataset.note === note.id)
      ?.focus(),
  );
}

const isInQueue = (note: Note) => !note.closed_at && !isShared(note) && tabs.value.includes(tabOf(note));

function onRowKey(event: KeyboardEvent): void {
  if ((event.target as Element).matches(RESULT_ROWS)) stepThroughFound(event, RESULT_ROWS);
}

export function SearchPage() {
  const [limit, setLimit] = useState(PAGE);
  const typed = searchWords.value.trim();
  const ask = async (machine: Where) => ({
    words: typed,
    notes: typed ? await notesApi.search(machine, typed, limit + 1) : [],
  });
  const { parts, answers } = useGathered(ask, (machine) => [typed, limit, notesCue(machine)]);
  // What a slower machine has found for earlier words is left out.
  const words = answers.some((answer) => answer.words === typed) ? typed : (answers[0]?.words ?? "");
  const current = parts.map((part) => (part.answer?.words === words ? part : { ...part, answer: undefined }));
  const notes = merged(current.map(({ answer }) => answer?.notes ?? []));
  const tabStop = useTabStop(notes);
  const more = notes.length > limit;
  const stage = words ? "none" : "start";
  const box = (
    <SearchBox
      label={t("search.title")}
      placeholder={t("search.placeholder")}
      value={searchWords.value}
      onChange={(next) => {
        searchWords.value = next;
        setLimit(PAGE);
      }}
      onKeyDown={(event) => stepThroughFound(event, RESULT_ROWS, event.key === "Enter" ? "ArrowDown" : event.key)}
    >
      <span role="status">{words && (more ? `${limit}+` : plural("tabs.notes", notes.length))}</span>
    </SearchBox>
  );
  return (
    <PageFrame title={t("search.title")} about={t("search.about")} top={box}>
      {words && <Gaps parts={current} />}
      {notes.length === 0 && <Empty title={t(`search.${stage}.title`)} text={t(`search.${stage}.body`)} />}
      <div class="result-list">
        <ol onKeyDown={onRowKey}>
          {notes.slice(0, limit).map((note) => (
            <ResultRow
              key={note.id}
              note={note}
              apart
              found={words}
              onOpen={isInQueue(note) ? () => reveal(note) : undefined}
              {...tabStop(note)}
            />
          ))}
        </ol>
        <ShowOlder label="search.older" onClick={more && (() => setLimit(limit + PAGE))} />
      </div>
    </PageFrame>
  );
}
