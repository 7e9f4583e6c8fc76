const isImage = (type: string) => type.startsWith("image/");

async function readImages(): Promise<Blob[]> {
  // A refusal means that there is no image for us; any text is pasted all the same.
  const items = await navigator.clipboard.read().catch(() => []);
  return Promise.all(
    items.flatMap((item) =>
      item.types
        .filter(isImage)
        .slice(0, 1)
        .map((type) => item.getType(type)),
    ),
  );
}

/** The images of a paste, or null when it is a paste of text. */
export function pastedImages(event: ClipboardEvent): Promise<Blob[]> | null {
  const types = event.clipboardData?.types ?? [];
  // Office programs put a picture of the copied text beside the text.
  if (types.includes("text/plain") && types.includes("text/html")) return null;
  const files = [...(event.clipboardData?.files ?? [])].filter((file) => isImage(file.type));
  if (files.length > 0) {
    event.preventDefault();
    return Promise.resolve(files);
  }
  // WebKitGTK's event is empty for an image, and for some text too, so the default action must go ahead.
  return types.includes("text/plain") ? null : readImages();
}
