import type { Session } from "../api.gen";
import { t } from "../catalog";
import { elapsed } from "../time";
import { STATES } from "./states";

/** The end of a path is the part that tells projects apart. */
function shortPath(path: string): string {
  const parts = path.split("/").filter(Boolean);
  return parts.length > 2 ? `…/${parts.slice(-2).join("/")}` : path;
}

export function Header({ session }: { session?: Session }) {
  if (!session) {
    return (
      <header class="header">
        <h1>{t("ideabox")}</h1>
        <p class="facts">{t("ideabox.about")}</p>
      </header>
    );
  }
  const { icon: Icon, tone } = STATES[session.state];
  return (
    <header class="header">
      <span class="swatch" style={{ "--session": session.color }} />
      <h1 class="ellipsis" dir="auto" title={session.label}>
        {session.label}
      </h1>
      <p class="state-pill" data-tone={tone}>
        <Icon />
        {t(`state.${session.state}`)}
        <time dateTime={session.since}>{elapsed(session.since)}</time>
      </p>
      <p class="facts">
        <bdi class="ellipsis" title={session.cwd}>
          {shortPath(session.cwd)}
        </bdi>
        <span>{session.agent_name}</span>
        {session.state !== "ended" && <span>{t(session.pane ? "session.in_tmux" : "session.in_terminal")}</span>}
      </p>
    </header>
  );
}
