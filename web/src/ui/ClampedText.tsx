import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MoreOrLess } from "./MoreOrLess";

const onResize = new WeakMap<Element, () => void>();
const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) onResize.get(target)?.();
});

/** Text of a user or an agent, cut to a few lines until the reader asks for the rest. */
export function ClampedText({ text, class: name }: { text: string; class: string }) {
  const element = useRef<HTMLParagraphElement>(null);
  const [expanded, setExpanded] = useState(false);
  const [cut, setCut] = useState(false);

  useLayoutEffect(() => {
    const paragraph = element.current;
    if (!paragraph) return;
    onResize.set(paragraph, () => setCut(paragraph.scrollHeight > paragraph.clientHeight + 1));
    observer.observe(paragraph);
    return () => observer.unobserve(paragraph);
  }, [text]);

  return (
    <div class={name}>
      <p ref={element} class={expanded ? "prose" : "prose clamped"} dir="auto">
        {text}
      </p>
      {(cut || expanded) && <MoreOrLess whole={expanded} onChange={setExpanded} />}
    </div>
  );
}
