import type { Note } from "@/api.gen";

/** When it became what it is, by which a timeline is ordered. */
export const timeOf = (note: Note): string => note.closed_at ?? note.ended_at ?? note.created_at;

/** The lists of several machines as one, newest first. Each keeps its own order. */
export function merged(lists: Note[][]): Note[] {
  const rests = lists.map((list) => [...list].reverse());
  const timeOfNext = (rest: Note[]) => rest.slice(-1).map((note) => Date.parse(timeOf(note)) || 0)[0] ?? -Infinity;
  const takeNewest = () => rests.reduce((best, rest) => (timeOfNext(rest) > timeOfNext(best) ? rest : best)).splice(-1);
  const all = lists.flat().flatMap(takeNewest);
  // One that is being transferred may be listed on both sides.
  return [...new Map(all.map((note) => [note.id, note])).values()];
}
