import { isWithin } from "@/base";

export const IME_KEY_CODE = 229;
const COMMIT_WINDOW_MS = 500;
/** These deal with input methods themselves, and need to see their keys. */
const OWN_HANDLING = ".xterm, .cm-editor";

/**
 * Keeps an input method's keys from every handler of the page, so it must be the first to listen.
 * WKWebView reports the Enter that confirms a candidate after the composition has ended, with key code 229.
 * Later Enters can carry 229 too, so only the first key after the end is taken for the input method's.
 */
export function hideInputMethodKeys(): void {
  let endedAt = Number.NEGATIVE_INFINITY;

  function onEnd(event: Event) {
    endedAt = event.timeStamp;
  }

  function onKeyDown(event: KeyboardEvent) {
    const confirms = event.keyCode === IME_KEY_CODE && event.timeStamp - endedAt < COMMIT_WINDOW_MS;
    endedAt = Number.NEGATIVE_INFINITY;
    if ((event.isComposing || confirms) && !isWithin(event, OWN_HANDLING)) event.stopImmediatePropagation();
  }

  addEventListener("compositionend", onEnd, { capture: true });
  addEventListener("keydown", onKeyDown, { capture: true });
}
