import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Session } from "@/api.gen";
import { attempt, focusHome, t } from "@/base";
import { sessionsApi } from "./api";
import { takesNotes } from "./state";
import "./SessionName.css";

/** The session whose name is being edited. */
const renaming = signal<string | null>(null);

export function startRename(session: Session): void {
  renaming.value = session.id;
}

function stop(): void {
  renaming.value = null;
}

/** Only Enter renames: it types a command into the agent, which a stray click must not do. */
function NameEditor({ session }: { session: Session }) {
  const element = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => {
    if (element.current) element.current.value = session.label;
    element.current?.focus();
    element.current?.select();
    return stop;
  }, []);

  async function onKeyDown(event: KeyboardEvent) {
    if (event.repeat || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    const name = element.current?.value.trim();
    const wanted = event.key === "Enter" && name && name !== session.label;
    focusHome();
    if (wanted) await attempt(sessionsApi.rename(session.id, name));
  }

  return (
    <input
      ref={element}
      class="name-editor title"
      aria-label={t("session.name")}
      dir="auto"
      spellcheck={false}
      onKeyDown={onKeyDown}
      onBlur={() => document.hasFocus() && stop()}
    />
  );
}

export function SessionName({ session }: { session: Session }) {
  if (renaming.value === session.id) return <NameEditor session={session} />;
  return (
    <h1
      class="ellipsis title"
      dir="auto"
      title={session.label}
      onDblClick={() => takesNotes(session) && startRename(session)}
    >
      {session.label}
    </h1>
  );
}
