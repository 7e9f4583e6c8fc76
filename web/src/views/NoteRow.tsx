import {
  CircleAlert,
  CircleDot,
  CircleStop,
  CornerUpRight,
  Ellipsis,
  type LucideIcon,
  SendHorizontal,
  Star,
  Undo2,
} from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../api";
import type { Note } from "../api.gen";
import { t } from "../catalog";
import { focusNoteBox } from "../input/focus";
import { withCommandKey } from "../input/keys";
import { deleteNote, finishNote, neighbour, takePlaceOf, toggleSend } from "../state/actions";
import { editedNote, startEdit } from "../state/editing";
import { offerFor } from "../state/sending";
import { isWaiting } from "../state/store";
import { attempt } from "../state/toasts";
import { moment } from "../time";
import { Button } from "../ui/Button";
import { ClampedText } from "../ui/ClampedText";
import { NoteEditor } from "./NoteEditor";
import { destinations, openMoveMenu, openNoteMenu } from "./noteMenu";
import type { Tone } from "./states";

const LOOKS: Partial<Record<Note["status"], { tone: Tone; icon?: LucideIcon }>> = {
  armed: { tone: "good" },
  running: { tone: "working", icon: CircleDot },
  unconfirmed: { tone: "attention", icon: CircleAlert },
  cut_short: { tone: "danger", icon: CircleStop },
};

interface Props {
  note: Note;
  /** Its number among the waiting notes. */
  place: number | null;
  canSend: boolean;
  /** A note above it goes first. */
  behindSent: boolean;
  current: boolean;
  onVisit: (id: string) => void;
}

export function NoteFacts({ note }: { note: Note }) {
  if (note.status === "queued" && !note.command && !note.project) return null;
  const at = note.closed_at ?? (isWaiting(note) ? null : note.sent_at);
  return (
    <p class="facts">
      {note.status !== "queued" && <span class="note-status">{t(`status.${note.status}`)}</span>}
      {at && (
        <time dateTime={at} title={note.route ? t("log.sent", { reason: t(`route.${note.route}`) }) : undefined}>
          {note.closed_at ? moment(at) : t("note.sent_at", { time: moment(at) })}
        </time>
      )}
      {note.command && <span>{t("note.command")}</span>}
      {note.project && <bdi>{note.project}</bdi>}
    </p>
  );
}

/** thenq never repeats a note by itself, so the user decides about one that may not have been carried out. */
function Doubt({ note, canSend }: { note: Note; canSend: boolean }) {
  if (note.status !== "unconfirmed" && note.status !== "cut_short") return null;
  return (
    <div class="note-doubt">
      <p>{t(note.in_box ? "doubt.in_box" : `doubt.${note.status}`)}</p>
      <div>
        {canSend && <Button onClick={() => attempt(api.resend(note.id))}>{t("doubt.resend")}</Button>}
        <Button onClick={() => finishNote(note)}>{t("doubt.close")}</Button>
      </div>
    </div>
  );
}

function MainAction({
  note,
  canSend,
  behindSent,
  tabIndex,
}: Pick<Props, "note" | "canSend" | "behindSent"> & { tabIndex: number }) {
  const shared = { look: "quiet", tabIndex } as const;
  if (note.status === "armed") {
    return <Button {...shared} icon={Undo2} label={t("send.cancel")} onClick={() => toggleSend(note)} />;
  }
  if (canSend) {
    const label = t(behindSent ? "send.in_order" : offerFor(note).send);
    return <Button {...shared} icon={SendHorizontal} label={label} onClick={() => toggleSend(note)} />;
  }
  return (
    <Button
      {...shared}
      icon={CornerUpRight}
      label={t("note.move_to")}
      aria-haspopup="menu"
      disabled={destinations(note).length === 0}
      onClick={(event) => openMoveMenu(note, event.currentTarget)}
    />
  );
}

/** Says whether the key meant something to the row. */
function handleKey(event: KeyboardEvent, row: HTMLElement, note: Note, canSend: boolean): boolean {
  const above = row.previousElementSibling as HTMLElement | null;
  const below = row.nextElementSibling as HTMLElement | null;
  if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    const up = event.key === "ArrowUp";
    if (event.altKey) isWaiting(note) && takePlaceOf(note, neighbour(note, up ? -1 : 1));
    else if (up && !above) focusNoteBox();
    else (up ? above : below)?.focus();
    return true;
  }
  if (event.target !== row || !isWaiting(note) || event.repeat) return false;
  if (event.key === "Enter") {
    if (!withCommandKey(event)) startEdit(note);
    else if (canSend) toggleSend(note);
    return true;
  }
  if (event.key === "Delete" || event.key === "Backspace") {
    (below ?? above)?.focus();
    deleteNote(note);
    return true;
  }
  return false;
}

export function NoteRow({ note, place, canSend, behindSent, current, onVisit }: Props) {
  const row = useRef<HTMLLIElement>(null);
  const editing = editedNote.value === note.id;
  const waiting = isWaiting(note);
  const tabIndex = current ? 0 : -1;
  const { tone, icon: Icon } = LOOKS[note.status] ?? { tone: "neutral" };

  // A browser drops the focus of an element that is moved in its list.
  const focused = row.current?.contains(document.activeElement) && (document.activeElement as HTMLElement);
  useLayoutEffect(() => {
    if (focused && document.activeElement === document.body) (focused.isConnected ? focused : row.current)?.focus();
  });

  return (
    <li
      ref={row}
      class="note"
      data-note={note.id}
      data-status={note.status}
      data-tone={tone}
      tabIndex={tabIndex}
      onFocusIn={() => onVisit(note.id)}
      onKeyDown={(event) => !editing && handleKey(event, event.currentTarget, note, canSend) && event.preventDefault()}
      onDblClick={(event) => waiting && !(event.target as Element).closest("button") && startEdit(note)}
    >
      <span class="note-place">{Icon ? <Icon /> : place}</span>
      {editing ? (
        <NoteEditor note={note} />
      ) : (
        <>
          <div class="note-body">
            <ClampedText class={note.command ? "note-text command" : "note-text"} text={note.text} />
            <NoteFacts note={note} />
          </div>
          <div class="note-actions">
            {note.starred && <Star class="star" role="img" aria-label={t("note.starred")} />}
            {waiting && <MainAction note={note} canSend={canSend} behindSent={behindSent} tabIndex={tabIndex} />}
            <Button
              look="quiet"
              icon={Ellipsis}
              label={t("note.more")}
              aria-haspopup="menu"
              tabIndex={tabIndex}
              onClick={(event) => openNoteMenu(note, event.currentTarget)}
            />
          </div>
          <Doubt note={note} canSend={canSend} />
        </>
      )}
    </li>
  );
}
