import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Markdown } from "./Markdown";
import { MoreOrLess } from "./MoreOrLess";
import { useCut } from "./useCut";
import "./FoldedMarkdown.css";

/** An agent's message, folded if it is long. The children stand in for its end while that is folded away. */
export function FoldedMarkdown({ html, children }: { html: string; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState(false);
  const cut = useCut(box) && !whole;
  return (
    <>
      <div ref={box} class="fold" data-whole={whole} data-cut={cut}>
        <Markdown html={html} />
      </div>
      {(cut || whole) && <MoreOrLess whole={whole} onChange={setWhole} />}
      {cut && children}
    </>
  );
}
