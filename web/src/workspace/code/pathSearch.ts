// Scoring 100,000 paths takes longer than a key may, so a cheap scan chooses the ones that are worth scoring.
import fuzzysort from "fuzzysort";

const PER_TIER = 200;
const FAVOURED_BONUS = 0.1;
const SLICE = 4000;

export interface Entry {
  path: string;
  text: string;
  nameAt: number;
  bits: number;
}

const folded = (text: string) =>
  /[^ -~]/.test(text)
    ? text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i")
    : text.toLowerCase();

/** A bit for each character that occurs, which rules most paths out at once. */
function bitsOf(text: string): number {
  let bits = 0;
  for (let at = 0; at < text.length; at++) bits |= 1 << (text.charCodeAt(at) % 32);
  return bits;
}

function hasInOrder(text: string, word: string, from: number): boolean {
  let index = 0;
  for (let at = from; at < text.length && index < word.length; at++) {
    if (text.charCodeAt(at) === word.charCodeAt(index)) index++;
  }
  return index === word.length;
}

/** In slices, so that keys are taken meanwhile. */
export async function indexed(paths: string[]): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const path of paths) {
    const text = folded(path);
    entries.push({ path, text, nameAt: text.lastIndexOf("/") + 1, bits: bitsOf(text) });
    if (entries.length % SLICE === 0) await new Promise((resolve) => setTimeout(resolve));
  }
  return entries;
}

/** The first few of each kind of match. Entries come shortest first, and a shorter path scores higher. */
function candidates(entries: Entry[], typed: string): string[] {
  const words = folded(typed).split(/\s+/);
  const [bits, last] = [bitsOf(words.join("")), words.at(-1) ?? ""];
  const tier = (fits: (entry: Entry) => boolean) => ({ fits, paths: [] as string[] });
  const tiers = [
    tier(({ text, nameAt }) => text.startsWith(last, nameAt)),
    tier(({ text, nameAt }) => text.includes(last, nameAt)),
    tier(({ text }) => words.every((word) => text.includes(word))),
    tier(({ text, nameAt }) => hasInOrder(text, last, nameAt)),
    tier(() => true),
  ];
  let open = tiers;
  for (const entry of entries) {
    if ((entry.bits & bits) !== bits) continue;
    const found = open.find(({ fits }) => fits(entry));
    if (!found || !words.every((word) => hasInOrder(entry.text, word, 0))) continue;
    if (found.paths.push(entry.path) < PER_TIER) continue;
    if (found === tiers[0]) break;
    open = open.filter((other) => other !== found);
  }
  return tiers.flatMap(({ paths }) => paths);
}

export interface Match {
  target: string;
  indexes?: readonly number[];
}

/** `favoured` paths come first while nothing is typed, and win among near equals. */
export function pathSearch(entries: Entry[], favoured: string[], limit: number): (typed: string) => readonly Match[] {
  const first = new Set(favoured.slice(0, PER_TIER));
  const unasked = [...new Set([...first, ...entries.slice(0, limit).map(({ path }) => path)])].slice(0, limit);
  return (typed) => {
    if (!typed) return unasked.map((target) => ({ target }));
    return fuzzysort.go(typed, [...new Set([...first, ...candidates(entries, typed)])], {
      limit,
      threshold: 0,
      scoreFn: ({ score, target }) => score + (first.has(target) ? FAVOURED_BONUS : 0),
    });
  };
}
