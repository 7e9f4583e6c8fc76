// The best paths for what was typed.

import fuzzysort from "fuzzysort";
import { folded, hasInOrder, type PathIndex, scanner } from "./pathIndex";

const MAX_FAVOURED = 200;
const FAVOURED_BONUS = 0.1;
const NAME_BONUS = 0.2;
// Between them: whole words, loose letters, several words and no match.
const WARM_UP_QUERIES = ["e", "ion", "ione", "srtn", "srtnl", "e t", "e/t", "qzx"];

export interface Match {
  target: string;
  indexes?: readonly number[];
}

/** `favoured` paths come first while nothing is typed, and win among near equals. */
export function pathSearch(index: PathIndex, favoured: string[], limit: number): (typed: string) => readonly Match[] {
  const first = new Set(favoured.slice(0, MAX_FAVOURED));
  const unasked = [...new Set([...first, ...index.paths.slice(0, limit)])].slice(0, limit);
  const candidates = scanner(index);
  return (typed) => {
    const words = folded(typed).split(/\s+/).filter(Boolean);
    const last = words.at(-1);
    if (!last) return unasked.map((target) => ({ target }));
    const isNamed = (path: string) => hasInOrder(folded(path.slice(path.lastIndexOf("/") + 1)), last);
    return fuzzysort.go(typed, [...new Set([...first, ...candidates(words)])], {
      limit,
      threshold: 0,
      scoreFn: ({ score, target }) =>
        score + (first.has(target) ? FAVOURED_BONUS : 0) + (isNamed(target) ? NAME_BONUS : 0),
    });
  };
}

/** A search is several times slower until the browser has compiled it, which should not fall on the first keys. */
export async function warmUp(index: PathIndex): Promise<void> {
  const search = pathSearch(index, [], 1);
  for (const typed of WARM_UP_QUERIES) {
    search(typed);
    await new Promise((resolve) => setTimeout(resolve));
  }
}
