import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Where } from "@/base";
import { notesApi, type SavedFile } from "../api";
import { pastedImages } from "./clipboard";
import type { Paths } from "./drops";
import type { Uploads } from "./uploads";

/** Screenshots that were attached or turned down. A paste of text does not offer them again. */
const answered = new Set<string>();

function insertLine(box: HTMLTextAreaElement, line: string): boolean {
  const startsLine = box.selectionStart === 0 || box.value[box.selectionStart - 1] === "\n";
  // execCommand is the one way to insert text that the box's own undo knows of.
  return (
    document.activeElement === box && document.execCommand("insertText", false, `${startsLine ? "" : "\n"}${line}\n`)
  );
}

async function freshScreenshot(): Promise<SavedFile | null> {
  // The user asked for a paste, so a failure of this extra is not theirs to read.
  const { path, quoted } = await notesApi.screenshot().catch(() => ({}) as Partial<SavedFile>);
  return path && quoted ? { path, quoted } : null;
}

interface Text {
  value: string;
  uploads: Uploads;
  machine: Where;
  onChange: (text: string) => void;
  onAppend: (line: string) => void;
}

/** Puts pasted and dropped files into a text box as paths. `onAppend` takes them once the box is no longer in use. */
export function useAttaching(element: RefObject<HTMLTextAreaElement>, text: Text) {
  const { uploads, machine, onAppend: append } = text;
  const [offer, setOffer] = useState<SavedFile | null>(null);
  /** The box's input event is ours, and not the user's. */
  const inserting = useRef(false);

  const latest = useRef(text);
  latest.current = text;

  // The quick note and a new session can be aimed at another machine after a file was dropped.
  useLayoutEffect(() => {
    if (machine)
      uploads.copyFor(
        machine,
        () => latest.current.value,
        (changed) => latest.current.onChange(changed),
      );
  }, [machine]);

  function attach(paths: Paths): void {
    const box = element.current;
    uploads.add(async () => {
      for await (const given of paths) {
        const path = await uploads.lineFor(latest.current.machine, given);
        inserting.current = true;
        if (!box || !insertLine(box, path)) append(path);
        inserting.current = false;
      }
    });
  }

  async function offerScreenshot(): Promise<void> {
    const shot = await freshScreenshot();
    if (shot && !answered.has(shot.path)) setOffer(shot);
  }

  async function* pastedPaths(images: Promise<Blob[]>, before?: string): AsyncIterable<string> {
    const found = await images;
    for (const image of found) yield (await notesApi.saveImage(image)).quoted;
    if (found.length > 0) return;
    const shot = await freshScreenshot();
    if (!shot) return;
    // WebKitGTK does not tell of text on the clipboard; it shows only by arriving in the box.
    if (element.current?.value !== before) return offerScreenshot();
    answered.add(shot.path);
    yield shot.quoted;
  }

  function onPaste(event: ClipboardEvent): void {
    const images = pastedImages(event);
    if (images) attach(pastedPaths(images, element.current?.value));
    else offerScreenshot();
  }

  function answerOffer(accepted: boolean): void {
    if (!offer) return;
    answered.add(offer.path);
    setOffer(null);
    element.current?.focus();
    if (accepted) attach([offer.quoted]);
  }

  return { inserting, attach, onPaste, offer, answerOffer };
}
