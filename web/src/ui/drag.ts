// Dragging with pointer events. The native window takes HTML drag and drop for a drop of files.

interface Drag {
  move(event: PointerEvent): void;
  drop(): void;
  /** After a drop, and when the drag is called off. */
  end(): void;
}

/** From a press until its release, or Esc. The signal tells when that is over. */
export function followPointer({ move, drop, end }: Drag): AbortSignal {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  listening.signal.onabort = end;

  function release() {
    drop();
    listening.abort();
  }

  function cancelOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    listening.abort();
  }

  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", () => listening.abort(), options);
  addEventListener("keydown", cancelOnEscape, options);
  return listening.signal;
}
