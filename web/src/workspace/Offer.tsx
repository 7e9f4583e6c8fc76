import type { LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../ui/Button";
import { Phrase } from "../ui/Phrase";
import type { ViewProps } from "./view";

interface Props extends Pick<ViewProps, "register"> {
  icon: LucideIcon;
  text: string;
  action: string;
  hint?: string;
  onAccept(): void;
}

/** Fills a pane that has nothing to show yet with the next step. */
export function Offer({ register, icon: Icon, text, action, hint, onAccept }: Props) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    register({ focus: () => element.current?.querySelector("button")?.focus(), scrollBy() {} });
    return () => register(null);
  }, []);
  return (
    <div class="pane-empty" ref={element}>
      <Icon />
      <p>
        <Phrase text={text} />
      </p>
      <Button title={hint} onClick={onAccept}>
        {action}
      </Button>
    </div>
  );
}
