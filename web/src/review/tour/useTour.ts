import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Note } from "@/api.gen";
import { attempt, keptKeys, recall } from "@/base";
import { notesApi } from "@/notes/api";
import { COMMENTS, type ReviewWish } from "@/notes/results/reviewing";
import { versionOf } from "@/notes/results/useResults";
import { sessions } from "@/sessions/state";
import { reviewApi } from "../api";
import { useLatest } from "../useLatest";
import { Tour } from "./tour";

/** What is unread or was just now, the note that was asked for, and those with comments that were never sent. */
async function gather({ note, fresh }: ReviewWish): Promise<Note[]> {
  const found = [...fresh, ...(await notesApi.unread())];
  const commented = keptKeys(COMMENTS)
    .filter(recall)
    .map((key) => key.slice(COMMENTS.length));
  for (const id of new Set([...(note ? [note] : []), ...commented])) {
    if (found.some((each) => each.id === id)) continue;
    const adding = reviewApi.review(id).then((review) => found.push(review.note));
    // A note that is gone must not keep the others from being reviewed.
    await (id === note ? attempt(adding) : adding.catch(() => {}));
  }
  return found;
}

/** Undefined until its first notes are known. */
export function useTour(wish: ReviewWish): { tour?: Tour; error?: string } {
  const tour = useMemo(() => new Tour(), []);
  const [begun, setBegun] = useState(false);
  const ask = () => (begun ? notesApi.unread() : gather(wish));
  const { answer, error } = useLatest(ask, [sessions.value.map(versionOf).join()]);

  useLayoutEffect(() => {
    if (!answer) return;
    tour.add(answer);
    if (begun) return;
    tour.current.value = (answer.find(({ id }) => id === wish.note) ?? tour.notes.value[0])?.id ?? null;
    setBegun(true);
  }, [answer]);

  return begun ? { tour } : { error };
}
