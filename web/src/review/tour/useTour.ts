import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, canReach, keptKeys, machines, recall } from "@/base";
import { notesApi } from "@/notes/api";
import { COMMENTS, type ReviewWish } from "@/notes/results/reviewing";
import { versionOf } from "@/notes/results/useResults";
import { sessionsOn } from "@/sessions/state";
import { type Part, useGathered } from "@/ui";
import { reviewApi } from "../api";
import { useLatest } from "../useLatest";
import { Tour } from "./tour";

/** What another machine has not told by then joins the sitting later. */
const PATIENCE_MS = 700;

/** What is unread or was just now, the note that was asked for, and those with comments that were never sent. */
async function gather({ note, fresh }: ReviewWish, late: (notes: Note[]) => void): Promise<Note[]> {
  const found = [...fresh];
  let take = (notes: Note[]): unknown => found.push(...notes);
  const addNote = async (id: string) => {
    if (found.some((each) => each.id === id)) return;
    const review = await reviewApi.review(id);
    if (!found.some((each) => each.id === id)) take([review.note]);
  };
  const patience = new Promise((resolve) => machines.value.length > 0 && setTimeout(resolve, PATIENCE_MS));
  const remotes = machines.value.filter(({ name }) => canReach(name));
  const unread = Promise.allSettled(
    remotes.map(async ({ name }) => {
      const notes = await notesApi.unread(name);
      take(notes);
    }),
  );
  take(await notesApi.unread(null));
  if (note) await attempt(addNote(note));
  const commented = keptKeys(COMMENTS)
    .filter(recall)
    .map((key) => key.slice(COMMENTS.length));
  // A note that is gone must not keep the others from being reviewed.
  await Promise.race([Promise.allSettled([unread, ...[...new Set(commented)].map(addNote)]), patience]);
  take = late;
  return found;
}

/** Undefined until its first notes are known. */
export function useTour(wish: ReviewWish): { tour?: Tour; error?: string; parts: Part<unknown>[] } {
  const tour = useMemo(() => new Tour(), []);
  const [begun, setBegun] = useState(false);
  const { answer, error } = useLatest(null, async () => (begun ? [] : gather(wish, (notes) => tour.add(notes))), []);
  const { parts, answers } = useGathered(
    notesApi.unread,
    (machine) => [sessionsOn(machine).map(versionOf).join()],
    begun ? undefined : [],
  );

  useLayoutEffect(() => {
    if (!answer || begun) return;
    tour.add(answer);
    tour.current.value = (answer.find(({ id }) => id === wish.note) ?? tour.notes.value[0])?.id ?? null;
    setBegun(true);
  }, [answer]);

  useLayoutEffect(() => {
    if (begun) tour.add(answers.flat());
  }, [answers]);

  return begun ? { tour, parts } : { error, parts };
}
