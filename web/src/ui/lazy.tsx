import { signal } from "@preact/signals";
import type { ComponentType, FunctionComponent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { home, online, t } from "@/base";
import { Button } from "./Button";
import "./lazy.css";

/** A component whose code is fetched when it is first shown. */
export function lazy<P extends object>(load: () => Promise<ComponentType<P>>): FunctionComponent<P> {
  const loaded = signal<ComponentType<P> | "failed" | undefined>(undefined);
  return (props) => {
    const Loaded = loaded.value;
    useLayoutEffect(() => {
      // Code from another program that has taken the port could read the token.
      if (Loaded || !online.value) return;
      load()
        .catch(() => "failed" as const)
        .then((outcome) => {
          loaded.value = outcome;
        });
    }, [online.value]);
    return typeof Loaded === "function" ? <Loaded {...props} /> : <Missing failed={Loaded === "failed"} />;
  };
}

function Missing({ failed }: { failed: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  // It holds a free focus for what comes in its place. A pane does that itself.
  useLayoutEffect(() => {
    if (document.activeElement === document.body && !home()) element.current?.focus();
  }, []);
  return (
    <div class="pane-empty" tabIndex={-1} ref={element}>
      {failed && <p role="alert">{t("workspace.not_loaded")}</p>}
      {/* A browser does not fetch a module again once that has failed. */}
      {failed && <Button onClick={() => location.reload()}>{t("workspace.load_again")}</Button>}
    </div>
  );
}
