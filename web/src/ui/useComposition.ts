import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Composition } from "../input/keys";

export function useComposition(element: RefObject<HTMLElement>): Composition {
  const composition = useMemo(() => new Composition(), []);
  // Preact's onCompositionEnd never fires in a browser whose elements have no `oncompositionend` property.
  useLayoutEffect(() => element.current?.addEventListener("compositionend", (event) => composition.end(event)), []);
  return composition;
}
