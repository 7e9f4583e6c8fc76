import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ViewProps } from "./view";

interface Props extends Pick<ViewProps, "register"> {
  icon: LucideIcon;
  text: ComponentChildren;
  /** The button for the next step. */
  children?: ComponentChildren;
}

/** Fills a pane that has nothing to show, and takes its focus. */
export function Placeholder({ register, icon: Icon, text, children }: Props) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    register({ focus: () => (element.current?.querySelector("button") ?? element.current)?.focus(), scrollBy() {} });
    return () => register(null);
  }, []);
  return (
    <div class="pane-empty" tabIndex={-1} ref={element}>
      <Icon />
      <p role="status">{text}</p>
      {children}
    </div>
  );
}
