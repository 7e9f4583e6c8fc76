import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import "./FoldingList.css";

interface Props {
  title: string;
  count: ComponentChildren;
  class?: string;
  expanded: boolean;
  onToggle: () => void;
  /** Under the items. */
  more: ComponentChildren;
  children: ComponentChildren;
}

/** A list under the queue that can be folded away. */
export function FoldingList({ title, count, class: name = "", expanded, onToggle, more, children }: Props) {
  return (
    <section class={`history ${name}`}>
      <h2>
        <button type="button" class="disclosure" aria-expanded={expanded} onClick={onToggle}>
          <ChevronRight />
          {title} {count}
        </button>
      </h2>
      {expanded && <ol aria-label={title}>{children}</ol>}
      {expanded && more}
    </section>
  );
}
