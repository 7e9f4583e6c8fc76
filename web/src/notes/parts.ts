// A note's text, split into its own words and the files that it carries.

import type { Note } from "@/api.gen";
import { onMachine } from "@/base";
import { homeOf } from "./state";
import { imagesIn, onItsWayTo, withoutImages } from "./textBox/attachments";

const FILE_LINE = /^(?:'(~?\/(?:[^']|'"'"')*)'|"(~?\/[^"]*)"|(~\/\S*\.(?:png|jpe?g|gif|webp)))$/i;
const MAX_PATH_CHARS = 4096;

function fileOn(line: string): string | undefined {
  const path = line.length <= MAX_PATH_CHARS ? FILE_LINE.exec(line.trim())?.slice(1).find(Boolean) : undefined;
  return path?.replaceAll(`'"'"'`, "'").replace(/(.)\/+$/, "$1");
}

export function partsOf(text: string): { words: string; images: string[]; files: string[] } {
  const images = imagesIn(text);
  const lines = withoutImages(text, images).split("\n");
  const words = lines.filter((line) => !fileOn(line)).join("\n");
  return { words: words.trim(), images, files: [...new Set(lines.flatMap((line) => fileOn(line) ?? []))] };
}

/** A note's attachments, each with the machine that has it. */
export function attachmentsOf(note: Note): { images: string[]; files: string[] } {
  const { images, files } = partsOf(note.command ? "" : note.text);
  const placed = (path: string) => (note.machine ? onMachine(note.machine, path) : onItsWayTo(homeOf(note), path));
  return { images: images.map(placed), files: files.map(placed) };
}
