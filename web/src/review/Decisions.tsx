import { Check, GitCommitHorizontal, Redo2, SendHorizontal, Undo2 } from "lucide-preact";
import type { MutableRef } from "preact/hooks";
import type { Note, Review, Session } from "@/api.gen";
import { canReach, plural, showToast, t } from "@/base";
import { notesApi } from "@/notes/api";
import { hasOpenFailure } from "@/notes/outcome";
import { tabOf, takesFollowUp } from "@/notes/state";
import { sessionsApi } from "@/sessions/api";
import { IDEABOX, labelOf, sessionOf } from "@/sessions/state";
import { Button, Notice, openDialog, Progress, Shortcut, useTask } from "@/ui";
import { reviewApi } from "./api";
import { CommitDialog } from "./CommitDialog";
import type { Comments } from "./comments/comments";
import { keyOf, useKeys } from "./keys";
import { lastDecided } from "./state";
import "./Decisions.css";

interface Props {
  review: Review;
  comments: Comments;
  /** Is given the way to send them, for the keys of their boxes. */
  sender: MutableRef<(() => unknown) | undefined>;
  /** The user has dealt with the note, which is now as given. */
  onDecided(note: Note): void;
  onNext(): void;
}

/** Its session is in Needs you only for this note's turn. */
function isAllThatIsNew({ id, ended_at }: Note, session?: Session): boolean {
  const need = session?.need;
  if (need?.stall) return need.stall.cause === "failed" && need.stall.note === id;
  return need?.kind === "finished" && ended_at !== null && Date.parse(need.since) <= Date.parse(ended_at);
}

/** Keep, Undo and Commit. A refusal stays above them until the next try. */
export function Decisions({ review: { note, changes, commit_message }, comments, sender, onDecided, onNext }: Props) {
  const task = useTask();
  const { id, change } = note;
  const session = sessionOf(tabOf(note));
  const [live, count] = [takesFollowUp(note), comments.written.length];
  const isOver = ["done", "cut_short", "deleted"].includes(note.status);
  // A plan commits its items itself, and its board has the ways on from a failure.
  const canAccept = hasOpenFailure(note) && !note.plan;
  const hasFiles = isOver && !note.plan && Boolean(changes?.files.length);

  async function settle(now: Note) {
    lastDecided.value = now;
    onDecided(now);
    await notesApi.markRead({ notes: [id] });
    if (isAllThatIsNew(note, session)) await sessionsApi.seen(tabOf(note));
  }
  const act = (job: (isShown: () => boolean) => Promise<unknown>) => () => canReach(note.machine) && task.run(job);

  const keep = act(async (isShown) => {
    if (comments.written.length > 0) throw new Error(t("comments.first"));
    await settle(canAccept ? await notesApi.done(id) : note);
    if (isShown()) onNext();
  });
  const send = act(async () => {
    if (comments.written.length === 0) return;
    await comments.send(note.text, live ? note.session : null, note.machine);
    showToast({ text: t("quick.added", { tab: labelOf(live ? tabOf(note) : IDEABOX) }) });
    await settle(note);
  });
  const undo = hasFiles && act(async () => settle(await (change?.undone ? reviewApi.redo : reviewApi.undo)(id)));
  const tell =
    Boolean(change?.undone && !change.told && live) && act(async () => settle(await reviewApi.undo(id, true)));
  const commit =
    hasFiles &&
    !change?.undone &&
    !change?.commit &&
    (() => {
      if (task.busy) return;
      task.forgetError();
      openDialog(<CommitDialog note={note} suggestion={commit_message} onDone={settle} />);
    });
  sender.current = send;
  useKeys({ keep, undo, tell, commit, send });

  const isDecided = note.plan || change?.undone || !isOver || (change?.commit && !hasOpenFailure(note));
  return (
    <footer class="decisions">
      {task.error && <Notice tone="danger" role="alert" title={<span class="prose">{task.error}</span>} />}
      {change?.undone && (
        <Notice
          tone="neutral"
          icon={Undo2}
          title={t(change.told ? "review.told" : live ? "review.untold" : "review.is_undone")}
        >
          {tell && (
            <Button onClick={tell}>
              {t("review.tell")}
              <Shortcut keys={keyOf("tell")} />
            </Button>
          )}
        </Notice>
      )}
      <div class="decision-bar">
        {!note.plan && (
          <>
            <Button icon={change?.undone ? Redo2 : Undo2} disabled={!undo} onClick={undo || undefined}>
              {t(change?.undone ? "review.redo" : "review.undo")}
              <Shortcut keys={keyOf("undo")} />
            </Button>
            <Button icon={GitCommitHorizontal} disabled={!commit} onClick={commit || undefined}>
              {t(change?.commit ? "change.committed" : "review.commit")}
              {!change?.commit && <Shortcut keys={keyOf("commit")} />}
            </Button>
          </>
        )}
        <p role="status">{task.busy && <Progress>{t("review.working")}</Progress>}</p>
        {count > 0 ? (
          <Button look="primary" icon={SendHorizontal} onClick={send}>
            {plural(live ? "comments.send" : "comments.shelve", count)}
            <Shortcut keys={keyOf("send")} />
          </Button>
        ) : (
          <Button look={canAccept ? "plain" : "primary"} icon={isDecided ? undefined : Check} onClick={keep}>
            {t(isDecided ? "review.go_on" : canAccept ? "go_on.accept" : "review.keep")}
            <Shortcut keys={keyOf("keep")} />
          </Button>
        )}
      </div>
    </footer>
  );
}
