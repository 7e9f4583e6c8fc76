import { ChevronRight, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Tone } from "@/ui";
import "./Fold.css";

interface Props {
  icon: LucideIcon;
  tone: Tone;
  /** Items of a `.facts` line. */
  summary: ComponentChildren;
  startsOpen?: boolean;
  children: ComponentChildren;
}

export function Fold({ icon: Icon, tone, summary, startsOpen = false, children }: Props) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? startsOpen;
  return (
    <div class="review-fold">
      <button type="button" aria-expanded={open} data-tone={tone} onClick={() => setChosen(!open)}>
        <Icon />
        <span class="facts">{summary}</span>
        <ChevronRight class="chevron" />
      </button>
      {open && children}
    </div>
  );
}
