import { useState } from "preact/hooks";
import type { Session } from "@/api.gen";
import { readStored, t, writeStored } from "@/base";
import { ShowOlder } from "@/ui";
import { FoldingList } from "../FoldingList";
import { ResultCard, resultKey } from "./ResultCard";
import { useResults } from "./useResults";

export function SessionResults({ session }: { session: Session }) {
  const ended = session.state === "ended";
  const [expanded, setExpanded] = useState(() => (ended && session.unread > 0) || readStored("results", false));
  const { notes, isNew, showOlder } = useResults([session], session.id);

  function toggle() {
    setExpanded(!expanded);
    writeStored("results", !expanded);
  }

  if (!notes?.length) return null;
  const unread = session.unread > 0 && <span class="unread">{t("results.unread", { count: session.unread })}</span>;
  return (
    <FoldingList
      class="results"
      title={t("results.title")}
      count={unread || <span>{showOlder ? `${notes.length}+` : notes.length}</span>}
      expanded={expanded}
      onToggle={toggle}
      more={<ShowOlder label="results.older" onClick={showOlder} />}
    >
      {notes.map((note) => (
        <ResultCard key={resultKey(note)} note={note} isNew={isNew(note)} readOnLeaving={ended} />
      ))}
    </FoldingList>
  );
}
