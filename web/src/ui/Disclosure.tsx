import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  expanded: boolean;
  onToggle: () => void;
  children: ComponentChildren;
}

/** The heading of a list that can be folded away. */
export function Disclosure({ expanded, onToggle, children }: Props) {
  return (
    <h2>
      <button type="button" class="disclosure" aria-expanded={expanded} onClick={onToggle}>
        <ChevronRight />
        {children}
      </button>
    </h2>
  );
}
