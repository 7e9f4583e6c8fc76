import { signal } from "@preact/signals";
import { CircleDashed, RotateCcw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, noteRows, plural, t } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { IDEABOX, tabs } from "@/sessions/state";
import { Button, Empty, PageFrame, SearchBox, ShowOlder, stepThroughFound, Time, useFetched } from "@/ui";
import { canReopen } from "./actions";
import { notesApi } from "./api";
import { doneIcon, statusWords } from "./outcome";
import { isShared, queues, tabOf } from "./state";
import "./SearchPage.css";

const PAGE = 50;
const LEAD_CHARACTERS = 60;
const ROWS = "[data-result]";
export const searchWords = signal("");

/** The text from a little before the first match, with the matches marked. */
function Excerpt({ text, words }: { text: string; words: string }) {
  const escaped = words.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(${escaped.join("|")})`, "iu");
  const start = Math.max(0, text.search(pattern) - LEAD_CHARACTERS);
  const parts = `${start ? "…" : ""}${text.slice(start, start + 10 * LEAD_CHARACTERS)}`.split(pattern);
  return (
    <span class="excerpt" dir="auto">
      {parts.map((part, index) => (index % 2 ? <mark>{part}</mark> : part))}
    </span>
  );
}

function reveal(note: Note): void {
  goToTab(tabOf(note));
  requestAnimationFrame(() =>
    noteRows()
      .find((row) => row.dataset.note === note.id)
      ?.focus(),
  );
}

function placeOf(note: Note): string | null {
  if (isShared(note)) return t(note.plan ? "plans.item" : "pools.one");
  return tabOf(note) === IDEABOX ? t("ideabox") : note.session_label;
}

function Result({ note, words }: { note: Note; words: string }) {
  const [expanded, setExpanded] = useState(false);
  const open = !note.closed_at && !isShared(note) && tabs.value.includes(tabOf(note));
  const Icon = note.status === "done" ? doneIcon(note) : note.status === "deleted" ? Trash2 : CircleDashed;
  return (
    <li class="result">
      <button
        type="button"
        class="entry list-row"
        data-tone="neutral"
        data-result
        aria-expanded={open ? undefined : expanded}
        onClick={() => (open ? reveal(note) : setExpanded(!expanded))}
      >
        <Icon />
        <span>
          <Excerpt text={note.text} words={words} />
          <span class="facts">
            <bdi class="ellipsis">{placeOf(note)}</bdi>
            <span>{statusWords(note)}</span>
          </span>
        </span>
        <Time at={note.created_at} />
      </button>
      {expanded && !open && (
        <div class="result-whole">
          {[note.text, note.result].filter(Boolean).map((text) => (
            <p key={text} class="prose" dir="auto">
              {text}
            </p>
          ))}
          {canReopen(note) && (note.closed_at || !isShared(note)) && (
            <Button icon={RotateCcw} onClick={() => attempt(notesApi.restore(note.id))}>
              {t(note.sent_at ? "history.queue_again" : "history.restore")}
            </Button>
          )}
        </div>
      )}
    </li>
  );
}

export function SearchPage() {
  const [limit, setLimit] = useState(PAGE);
  const typed = searchWords.value.trim();
  const ask = async () => ({ words: typed, notes: typed ? await notesApi.search(typed, limit + 1) : [] });
  const [{ words, notes } = { words: "", notes: [] }] = useFetched(ask, [typed, limit, queues.value]);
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
      onKeyDown={(event) => stepThroughFound(event, ROWS, event.key === "Enter" ? "ArrowDown" : event.key)}
    >
      <span role="status">{words && (more ? `${limit}+` : plural("tabs.notes", notes.length))}</span>
    </SearchBox>
  );
  return (
    <PageFrame title={t("search.title")} about={t("search.about")} top={box}>
      {notes.length === 0 && <Empty title={t(`search.${stage}.title`)} text={t(`search.${stage}.body`)} />}
      <ol onKeyDown={(event) => stepThroughFound(event, ROWS)}>
        {notes.slice(0, limit).map((note) => (
          <Result key={note.id} note={note} words={words} />
        ))}
      </ol>
      <ShowOlder label="history.older" onClick={more && (() => setLimit(limit + PAGE))} />
    </PageFrame>
  );
}
