import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { focusNoteBox } from "@/base";
import type { ViewProps } from "./view";
import "./QueueView.css";

const LINE_PX = 20;
const PAGE_SHARE = 0.9;

export function QueueView({ place, register, children }: ViewProps & { children: ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const list = element.current?.querySelector(".scroller");
    if (!list) return;
    list.scrollTop = place.get<number>("top") ?? 0;
    list.addEventListener("scroll", () => place.set("top", list.scrollTop));
    register({
      focus: focusNoteBox,
      scrollBy: (amount, unit) =>
        list.scrollBy(0, amount * (unit === "line" ? LINE_PX : list.clientHeight * PAGE_SHARE)),
    });
    return () => register(null);
  }, []);
  return (
    <div class="page queue-view" ref={element}>
      {children}
    </div>
  );
}
