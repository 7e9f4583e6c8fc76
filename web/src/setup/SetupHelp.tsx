import { t } from "@/base";
import { NewSessionButton } from "@/projects/launch/NewSessionButton";
import { sessions } from "@/sessions/state";
import { Phrase } from "@/ui";
import { CheckList, useChecks } from "./CheckList";
import "./SetupHelp.css";

function FirstSteps() {
  return (
    <>
      <h2>{t("empty.first.title")}</h2>
      <ol class="steps">
        {(["hooks", "agent", "note"] as const).map((step) => (
          <li key={step}>
            <span>
              <Phrase text={t(`empty.first.${step}`)} />
            </span>
          </li>
        ))}
      </ol>
      <NewSessionButton look="primary" />
    </>
  );
}

/** Under the ideabox's notes: everything until an agent shows up, and after that only what needs mending. */
export function SetupHelp() {
  const [checks = [], refresh] = useChecks();
  const firstRun = sessions.value.length === 0;
  const shown = firstRun ? checks : checks.filter((check) => check.fixable || check.status === "error");
  if (!firstRun && shown.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
    <section class="setup page-width" aria-label={t("checks.title")} tabIndex={0}>
      {firstRun ? <FirstSteps /> : <h2>{t("checks.title")}</h2>}
      {shown.length > 0 && <CheckList checks={shown} onFixed={refresh} />}
      {firstRun && (
        <p>
          <Phrase text={t("empty.first.demo")} />
        </p>
      )}
    </section>
  );
}
