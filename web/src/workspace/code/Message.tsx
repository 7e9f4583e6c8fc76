import type { LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ViewProps } from "../view";

/** Fills a pane that has no text to show, and takes its focus. */
export function Message({
  register,
  icon: Icon,
  text,
}: Pick<ViewProps, "register"> & { icon: LucideIcon; text: string }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    register({ focus: () => element.current?.focus(), scrollBy() {} });
    return () => register(null);
  }, []);
  return (
    <div class="code-view code-message" role="status" tabIndex={-1} ref={element}>
      <Icon />
      <p>{text}</p>
    </div>
  );
}
