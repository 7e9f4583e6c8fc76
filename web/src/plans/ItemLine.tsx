import type { ComponentChildren } from "preact";
import "./ItemLine.css";

/** An item's number and its words, with its facts beside them or, where there is no room, under them. */
export function ItemLine({ n, text, children }: { n: number; text: string; children?: ComponentChildren }) {
  return (
    <span class="item-line">
      <span class="item-number">{n}</span>
      <span class="item-words">
        <bdi class="item-text">{text}</bdi>
        {children}
      </span>
    </span>
  );
}
