import { CircleAlert, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { KEYS, showToast, t, toast, undoLast } from "@/base";
import { Button } from "./Button";
import "./Toasts.css";

const SHOWN_MS = 8000;

export function Toasts() {
  const region = useRef<HTMLDivElement>(null);
  const current = toast.value;

  useEffect(() => {
    if (!current) return;
    const timer = setInterval(() => region.current?.matches(":hover, :focus-within") || showToast(null), SHOWN_MS);
    return () => clearInterval(timer);
  }, [current]);

  return (
    <div class="toasts" aria-live="polite" ref={region}>
      {current && (
        <div class="toast floating" role={current.failed ? "alert" : undefined}>
          {current.failed && <CircleAlert />}
          <p>{current.text}</p>
          {current.undo && (
            <Button local={current.local} onClick={undoLast} title={KEYS.undo}>
              {t("toast.undo")}
            </Button>
          )}
          <Button icon={X} label={t("toast.dismiss")} local onClick={() => showToast(null)} />
        </div>
      )}
    </div>
  );
}
