// Scoring 100,000 paths takes longer than a key may, so a cheap scan chooses the ones that are worth scoring.

const PER_KIND = 100;
const SLICE = 4000;
const NEVER = 0xffff;

/** Flat arrays, since an object for each path makes the scan several times slower. */
export interface PathIndex {
  paths: string[];
  /** Every path, folded, with nothing between them. */
  text: string;
  starts: Int32Array;
  nameStarts: Int32Array;
  bits: Int32Array;
  nameBits: Int32Array;
}

/** Without case or accents. */
export const folded = (text: string): string =>
  /[^ -~]/.test(text)
    ? text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i")
    : text.toLowerCase();

/** A bit for each character that occurs, which rules most paths out at once. */
function bitsOf(text: string, from = 0): number {
  let bits = 0;
  for (let at = from; at < text.length; at++) bits |= 1 << (text.charCodeAt(at) % 32);
  return bits;
}

export function hasInOrder(text: string, word: string, from = 0, to = text.length): boolean {
  let at = from;
  for (let index = 0; index < word.length; index++) {
    const wanted = word.charCodeAt(index);
    while (at < to && text.charCodeAt(at) !== wanted) at++;
    if (at++ >= to) return false;
  }
  return true;
}

/** In slices, so that keys are taken meanwhile. */
export async function indexed(paths: string[]): Promise<PathIndex> {
  const column = () => new Int32Array(paths.length + 1);
  const [starts, nameStarts, bits, nameBits] = [column(), column(), column(), column()];
  const texts: string[] = [];
  let start = 0;
  for (const [row, path] of paths.entries()) {
    const text = folded(path);
    const nameAt = text.lastIndexOf("/") + 1;
    texts.push(text);
    nameStarts[row] = start + nameAt;
    bits[row] = bitsOf(text);
    nameBits[row] = bitsOf(text, nameAt);
    start += text.length;
    starts[row + 1] = start;
    if (texts.length % SLICE === 0) await new Promise((resolve) => setTimeout(resolve));
  }
  return { paths, text: texts.join(""), starts, nameStarts, bits, nameBits };
}

/** Where the last word is: whole, at the name's start, in the name or in the path; else only its letters. */
type Kinds = [atStart: string[], inName: string[], inPath: string[], looseInName: string[], loose: string[]];

/** Finds the first few of each kind of match. Paths come shortest first, and a shorter path scores higher. */
export function scanner({ paths, text, starts, nameStarts, bits, nameBits }: PathIndex): (words: string[]) => string[] {
  // What fails goes on failing as more is typed. This is how much had been typed when each path failed.
  const failedAt = new Uint16Array(paths.length).fill(NEVER);
  let [previous, absent] = ["", "\0"];

  return (words) => {
    const [query, last] = [words.join(" "), words.at(-1) ?? ""];
    let same = 0;
    while (same < query.length && query[same] === previous[same]) same++;
    for (let row = 0; row < failedAt.length; row++) if ((failedAt[row] ?? 0) > same) failedAt[row] = NEVER;
    previous = query;

    let wholeAt = last.startsWith(absent) ? -1 : text.indexOf(last);
    if (wholeAt < 0 && !last.startsWith(absent)) absent = last;
    // Ranges come in order, so the text is read only once.
    function hasLast(from: number, to: number): boolean {
      if (wholeAt >= 0 && wholeAt < from) wholeAt = text.indexOf(last, from);
      return wholeAt >= 0 && wholeAt + last.length <= to;
    }

    const [allBits, lastBits] = [bitsOf(words.join("")), bitsOf(last)];
    const kinds: Kinds = [[], [], [], [], []];
    const [atStart, inName, inPath, looseInName, loose] = kinds;
    for (let row = 0; row < paths.length && atStart.length < PER_KIND; row++) {
      if (failedAt[row] !== NEVER || ((bits[row] ?? 0) & allBits) !== allBits) continue;
      const from = starts[row] ?? 0;
      const to = starts[row + 1] ?? 0;
      const name = nameStarts[row] ?? 0;
      let kind = inPath.length < PER_KIND && hasLast(from, to) ? inPath : loose;
      if (((nameBits[row] ?? 0) & lastBits) === lastBits && hasInOrder(text, last, name, to)) {
        if (hasLast(name, to)) kind = text.startsWith(last, name) ? atStart : inName;
        else if (kind === loose) kind = looseInName;
      }
      if (kind.length === PER_KIND) continue;
      let fits = true;
      for (let word = 0; fits && word < words.length; word++) fits = hasInOrder(text, words[word] ?? "", from, to);
      if (fits) kind.push(paths[row] ?? "");
      else failedAt[row] = query.length;
    }
    return kinds.flat();
  };
}
