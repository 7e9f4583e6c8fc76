import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { api } from "../api";
import { pastedImages } from "../input/clipboard";
import { Composition, withCommandKey } from "../input/keys";
import { attempt } from "../state/toasts";

interface Props {
  id?: string;
  label: string;
  placeholder?: string;
  rows: number;
  value: string;
  onChange: (text: string) => void;
  /** Takes an image's path when this box is no longer the one in use. */
  onAppend: (line: string) => void;
  onSubmit: (withCommandKey: boolean) => void;
  /** Any other key that is not the input method's. */
  onKey?: (event: KeyboardEvent, box: HTMLTextAreaElement) => void;
}

function insertLine(box: HTMLTextAreaElement, line: string): boolean {
  const startsLine = box.selectionStart === 0 || box.value[box.selectionStart - 1] === "\n";
  // execCommand is the one way to insert text that the box's own undo knows of.
  return (
    document.activeElement === box && document.execCommand("insertText", false, `${startsLine ? "" : "\n"}${line}\n`)
  );
}

/** A box for a note's text. It grows, submits on Enter, and turns a pasted image into its path. */
export function TextBox({ id, label, placeholder, rows, value, onChange, onAppend, onSubmit, onKey }: Props) {
  const element = useRef<HTMLTextAreaElement>(null);
  const composition = useMemo(() => new Composition(), []);
  const upload = useRef<Promise<boolean> | null>(null);

  useLayoutEffect(() => element.current?.setSelectionRange(value.length, value.length), []);
  // Preact's onCompositionEnd never fires in a browser whose elements have no `oncompositionend` property.
  useLayoutEffect(() => element.current?.addEventListener("compositionend", (event) => composition.end(event)), []);

  function onPaste(event: ClipboardEvent) {
    const box = element.current;
    const images = pastedImages(event);
    if (!box || !images) return;
    const save = async (earlier: unknown) => {
      await earlier;
      for (const image of await images) {
        const { quoted } = await api.saveImage(image);
        if (!insertLine(box, quoted)) onAppend(quoted);
      }
    };
    const current = attempt(save(upload.current)).finally(() => {
      if (upload.current === current) upload.current = null;
    });
    upload.current = current;
  }

  async function onKeyDown(event: KeyboardEvent) {
    if (composition.owns(event)) return;
    if (event.key !== "Enter" || event.shiftKey) return element.current && onKey?.(event, element.current);
    event.preventDefault();
    // Enter right after a paste waits for the image, and does not add the note without it.
    if (!upload.current || (await upload.current)) onSubmit(withCommandKey(event));
  }

  return (
    // A hidden copy of the text gives the box its height, at any width.
    <div class="text-box" data-copy={value}>
      <textarea
        ref={element}
        id={id}
        aria-label={label}
        placeholder={placeholder}
        rows={rows}
        dir="auto"
        autocapitalize="off"
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
    </div>
  );
}
