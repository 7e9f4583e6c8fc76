import { useState } from "preact/hooks";
import type { Session } from "@/api.gen";
import { t } from "@/base/catalog";
import { readStored, writeStored } from "@/base/stored";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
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
  return (
    <section class="history results">
      <Disclosure expanded={expanded} onToggle={toggle}>
        {t("results.title")}{" "}
        {session.unread > 0 ? (
          <span class="unread">{t("results.unread", { count: session.unread })}</span>
        ) : (
          <span>{showOlder ? `${notes.length}+` : notes.length}</span>
        )}
      </Disclosure>
      {expanded && (
        <ol aria-label={t("results.title")}>
          {notes.map((note) => (
            <ResultCard key={resultKey(note)} note={note} isNew={isNew(note)} readOnLeaving={ended} />
          ))}
        </ol>
      )}
      {expanded && showOlder && (
        <Button look="quiet" onClick={showOlder}>
          {t("results.older")}
        </Button>
      )}
    </section>
  );
}
