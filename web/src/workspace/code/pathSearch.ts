// Scoring 100,000 paths takes longer than a key may, so cheap scans choose the ones that are worth scoring.
import fuzzysort from "fuzzysort";

const PER_SCAN = 300;
const FAVOURED_BONUS = 0.1;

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

function hasInOrder(text: string, word: string): boolean {
  let at = -1;
  for (let index = 0; index < word.length; index++) {
    at = text.indexOf(word.charAt(index), at + 1);
    if (at < 0) return false;
  }
  return true;
}

/** `favoured` paths come first while nothing is typed, and win among near equals. */
export function pathSearch(paths: string[], favoured: string[], limit: number): (typed: string) => string[] {
  const first = new Set(favoured.slice(0, PER_SCAN));
  const unasked = [...new Set([...first, ...paths.slice(0, limit)])].slice(0, limit);
  // Shortest first, since a scan stops when it has enough, and a shorter path scores higher.
  const entries = [...paths]
    .sort((a, b) => a.length - b.length)
    .map((path) => {
      const text = folded(path);
      return { path, text, nameAt: text.lastIndexOf("/") + 1, bits: bitsOf(text) };
    });

  return (typed) => {
    if (!typed) return unasked;
    const words = folded(typed).split(/\s+/);
    const [bits, last] = [bitsOf(words.join("")), words.at(-1) ?? ""];
    // The name starts with the last word; the path has every word whole; it has their letters in order.
    const [named, whole, loose]: [string[], string[], string[]] = [[], [], []];
    for (const entry of entries) {
      if ((entry.bits & bits) !== bits) continue;
      const { path, text, nameAt } = entry;
      const isWanted = whole.length < PER_SCAN || text.startsWith(last, nameAt);
      if (isWanted && words.every((word) => text.includes(word))) {
        (text.startsWith(last, nameAt) ? named : whole).push(path);
        if (named.length === PER_SCAN) break;
      } else if (loose.length < PER_SCAN && words.every((word) => hasInOrder(text, word))) loose.push(path);
    }
    const found = fuzzysort.go(typed, [...new Set([...first, ...named, ...whole, ...loose])], {
      limit,
      threshold: 0,
      scoreFn: ({ score, target }) => score + (first.has(target) ? FAVOURED_BONUS : 0),
    });
    return found.map(({ target }) => target);
  };
}
