import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { t } from "@/base";
import { Button } from "@/ui";
import { useKeys } from "./keys";
import "./ReviewFrame.css";

interface Props {
  title: string;
  /** Items of a `.facts` line. */
  facts?: ComponentChildren;
  actions?: ComponentChildren;
  leave(): void;
  children: ComponentChildren;
}

/** A page that gives code the window's whole width. */
export function ReviewFrame({ title, facts, actions, leave, children }: Props) {
  useKeys({ back: leave });
  return (
    <div class="review-frame column">
      <header class="review-title">
        <div>
          <h1 class="ellipsis title">{title}</h1>
          <p class="facts">{facts}</p>
        </div>
        {actions}
        <Button icon={X} label={t("dialog.close")} local onClick={leave} />
      </header>
      <div class="review-columns">{children}</div>
    </div>
  );
}
