import type { Session } from "@/api.gen";
import { t } from "@/base/catalog";
import { KEYS } from "@/base/keys";
import { sessions } from "@/sessions/state";
import { Phrase } from "@/ui/Phrase";

export function EmptyQueue({ session }: { session?: Session }) {
  // With no sessions, SetupHelp teaches the next step.
  if (sessions.value.length === 0 || session?.state === "ended") return null;
  const page = session ? "session" : "ideabox";
  return (
    <div class="empty">
      <h2>{t(`empty.${page}.title`)}</h2>
      <p>
        <Phrase text={t(`empty.${page}.body`)} />
      </p>
      {session && (
        <dl class="keys">
          <dt>
            <kbd>{KEYS.enter}</kbd>
          </dt>
          <dd>{t(session.auto ? "empty.session.enter_auto" : "empty.session.enter")}</dd>
          <dt>
            <kbd>{KEYS.send}</kbd>
          </dt>
          <dd>{t("empty.session.send")}</dd>
          <dt>
            <code>/queue</code>
          </dt>
          <dd>{t("empty.session.queue")}</dd>
        </dl>
      )}
    </div>
  );
}
