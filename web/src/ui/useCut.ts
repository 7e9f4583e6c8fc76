import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** Whether the element hides a part of its one child. */
export function useCut(element: RefObject<HTMLElement>): boolean {
  const [cut, setCut] = useState(false);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return;
    const measure = () => setCut(box.scrollHeight > box.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    for (const each of [box, ...box.children]) observer.observe(each);
    measure();
    return () => observer.disconnect();
  }, []);
  return cut;
}
