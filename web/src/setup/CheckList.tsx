import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-preact";
import type { Check } from "@/api.gen";
import { attempt, catalog, focusNoteBox, focusPage, t } from "@/base";
import { sessions } from "@/sessions/state";
import { Button, CopyCommand, Phrase, useFetched, useWindowEvent } from "@/ui";
import { setupApi } from "./api";
import "./CheckList.css";

const LOOKS = {
  ok: { icon: CircleCheck, tone: "good" },
  warning: { icon: TriangleAlert, tone: "attention" },
  error: { icon: CircleAlert, tone: "danger" },
};

// Programs go by their own names.
const NAMES: Record<string, () => string> = {
  app: () => "thenq",
  backups: () => t("checks.backups"),
  database: () => t("checks.database"),
  language: () => t("checks.language"),
  queue: () => "/queue",
  settings: () => t("prefs.title"),
  window: () => t("checks.window"),
};

export function useChecks(): [Check[] | undefined, () => void] {
  const hooked = sessions.value.filter((session) => session.hooked).length;
  const [checks, refresh] = useFetched(setupApi.checks, [hooked, catalog.value]);
  // The user may be back from fixing something in a terminal.
  useWindowEvent("focus", refresh);
  return [checks, refresh];
}

function CheckRow({ check, onFixed }: { check: Check; onFixed: () => void }) {
  const { icon: Icon, tone } = LOOKS[check.status];
  async function fix() {
    if (!(await attempt(setupApi.fix(check.name), { text: t("checks.fixed") }))) return;
    // The button is about to go.
    focusNoteBox();
    focusPage();
    onFixed();
  }
  return (
    <li class="check-row list-row" data-tone={tone}>
      <Icon role="img" aria-label={t(`checks.${check.status}`)} />
      <span class="check-name ellipsis">{check.label ?? NAMES[check.name]?.() ?? check.name}</span>
      <div>
        <p class="prose">
          <Phrase text={check.detail} />
        </p>
        {check.fix && !check.fixable && <CopyCommand command={check.fix} />}
      </div>
      {check.fixable && (
        <Button look="primary" title={check.fix ?? undefined} onClick={fix}>
          {t("checks.fix")}
        </Button>
      )}
    </li>
  );
}

export function CheckList({ checks, onFixed }: { checks: Check[]; onFixed: () => void }) {
  const faultsFirst = [...checks].sort((a, b) => Number(a.status === "ok") - Number(b.status === "ok"));
  return (
    <ol class="card" aria-label={t("checks.title")}>
      {faultsFirst.map((check) => (
        <CheckRow key={check.name === "session" ? check.detail : check.name} check={check} onFixed={onFixed} />
      ))}
    </ol>
  );
}
