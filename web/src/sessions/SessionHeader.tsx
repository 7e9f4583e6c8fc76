import { GitBranch } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Session } from "@/api.gen";
import { shortPath, t } from "@/base";
import { AwayNotice, OnMachine } from "@/ui";
import { twinMark } from "./place";
import { SessionName } from "./SessionName";
import { StatePill } from "./StatePill";
import { StatusChips } from "./StatusChips";
import { Swatch } from "./Swatch";
import { takesNotes } from "./state";
import "./SessionHeader.css";

/** The children are its buttons. */
export function SessionHeader({ session, children }: { session?: Session; children?: ComponentChildren }) {
  if (!session) {
    return (
      <header class="header">
        <h1 class="title">{t("ideabox")}</h1>
        <p class="facts">{t("ideabox.about")}</p>
      </header>
    );
  }
  const twin = twinMark(session);
  return (
    <header class="header">
      <div class="title-row">
        <Swatch session={session} />
        <SessionName session={session} />
        {twin && <span class="header-twin hint">{twin}</span>}
        <StatePill session={session} />
        <div class="session-actions">
          <OnMachine name={session.machine}>{children}</OnMachine>
        </div>
      </div>
      <p class="facts">
        <bdi class="ellipsis" dir="ltr" title={session.cwd}>
          {shortPath(session.cwd)}
        </bdi>
        {session.branch && (
          <span class="header-branch" title={session.branch}>
            <GitBranch role="img" aria-label={t(session.in_worktree ? "chips.worktree" : "chips.branch")} />
            <bdi class="ellipsis">{session.branch}</bdi>
          </span>
        )}
        <span>{session.agent_name}</span>
        {takesNotes(session) && !session.pane && <span>{t("session.in_terminal")}</span>}
      </p>
      {session.chips && <StatusChips chips={session.chips} />}
      <AwayNotice machine={session.machine} />
    </header>
  );
}
