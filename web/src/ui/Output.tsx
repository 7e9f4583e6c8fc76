import { useLayoutEffect, useRef } from "preact/hooks";
import "./Output.css";

/** What a command has printed, scrolled to its end. */
export function Output({ label, text }: { label: string; text: string }) {
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    element.current?.scrollTo(0, element.current.scrollHeight);
  }, [text]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
    <section ref={element} class="check-output" aria-label={label} tabIndex={0} dir="ltr">
      {text}
    </section>
  );
}
