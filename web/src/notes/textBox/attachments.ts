// Files are in a note as quoted paths, one to a line.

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
