// Files are in a note as quoted paths, one to a line.

import { onMachine, type Where } from "@/base";

const IMAGE_PATH = /^\/.*\.(png|jpe?g|gif|webp)$/i;

/** The path of the image that stands alone on this line. */
function imageOn(line: string): string | null {
  const path = line
    .trim()
    .replace(/^(['"])(.*)\1$/, "$2")
    .replaceAll(`'"'"'`, "'");
  // Unquoted words may be a command that merely ends in an image's name.
  return IMAGE_PATH.test(path) && !/^\/.*\s/.test(line.trim()) ? path : null;
}

export const imagesIn = (text: string): string[] => [
  ...new Set(text.split("\n").flatMap((line) => imageOn(line) ?? [])),
];

export function withoutImages(text: string, paths: string[]): string {
  return text
    .split("\n")
    .filter((line) => !paths.includes(imageOn(line) ?? ""))
    .join("\n");
}

/** For a remote's text that comes to lie here. Its images' paths get its name, so that none is opened here. */
export function takenFrom(machine: Where, text: string): string {
  const named = (line: string) => (imageOn(line) ? onMachine(machine, imageOn(line) ?? "") : line);
  return machine
    ? text
        .split("\n")
        .map((line) => (isOwnFile(imageOn(line) ?? "") ? line : named(line)))
        .join("\n")
    : text;
}

/** As services/notes/attachments.py names the files that it keeps. */
const OWN_FILE = /\/(?:images|files)\/\d{8}-\d{6}-[0-9a-f]{6}(?:\.png|\/[^/]+)$/;

export const isOwnFile = (path: string): boolean => OWN_FILE.test(path) && !path.includes("/../");

/** Where a path leads in a text that is on its way to `machine`. Only thenq's own files go along, so any other is there. */
export const onItsWayTo = (machine: Where, path: string): string => (isOwnFile(path) ? path : onMachine(machine, path));

/** The path in a line that the backend has quoted for a shell. */
export const unquoted = (line: string): string => line.replace(/^'(.*)'$/s, "$1").replaceAll(`'"'"'`, "'");
