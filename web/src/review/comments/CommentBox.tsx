import { MessageSquare, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { showToast, t, withCommandKey } from "@/base";
import { Button, IME_KEY_CODE } from "@/ui";
import type { Comments } from "./comments";
import "./CommentBox.css";

export interface Commenting {
  comments: Comments;
  send(): void;
}

interface Props extends Commenting {
  place: string;
  /** Gives the focus back to the diff. */
  leave(): void;
}

/** Always open to typing, and kept at each key. One that is left empty goes away. */
export function CommentBox({ comments, send, place, leave }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const comment = comments.at(place);
  const isWanted = comments.wanted.value === place;

  useLayoutEffect(() => {
    if (!isWanted) return;
    // CodeMirror puts the box into the document only after it has been drawn.
    queueMicrotask(() => {
      comments.wanted.value = null;
      box.current?.focus();
      box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
      box.current?.closest(".comment")?.scrollIntoView({ block: "nearest" });
    });
  }, [isWanted]);

  if (!comment) return null;

  function onKeyDown(event: KeyboardEvent) {
    // Within CodeMirror, the page does not hide an input method's keys.
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    leave();
    if (event.key === "Enter" && withCommandKey(event)) send();
  }

  function onBlur() {
    // Later, since CodeMirror may be taking the box out of the document just now.
    queueMicrotask(() => document.hasFocus() && !comments.at(place)?.text.trim() && comments.remove(place));
  }

  const remove = () => {
    leave();
    comments.remove(place);
    showToast({ text: t("comments.removed"), undo: async () => comments.open(comment), local: true });
  };

  return (
    <div class="comment field">
      <MessageSquare />
      <div class="text-box" data-copy={comment.text}>
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label={t("comments.label", { place: comment.source })}
          placeholder={t("comments.placeholder")}
          value={comment.text}
          onInput={(event) => comments.write(place, event.currentTarget.value)}
          onKeyDown={onKeyDown}
          onBlur={onBlur}
        />
      </div>
      {comment.text && <Button local icon={Trash2} label={t("comments.remove")} onClick={remove} />}
    </div>
  );
}
