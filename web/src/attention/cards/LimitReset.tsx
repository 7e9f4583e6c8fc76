import type { Session } from "@/api.gen";
import { attempt, baseApi, hasPassed, moment, online, settings, t } from "@/base";
import { Switch } from "@/ui";
import "./LimitReset.css";

export function LimitReset({ session: { resets_at: at } }: { session: Session }) {
  const resume = (on: boolean) => attempt(baseApi.setSetting("resume_after_limit", on));

  // Without a time there is nothing to go on after.
  if (!at) return <p class="limit-reset">{t("limit.unknown")}</p>;
  return (
    <div class="limit-reset">
      <time dateTime={at}>{t(hasPassed(at) ? "limit.was_reset" : "limit.resets", { time: moment(at) })}</time>
      <label title={t("limit.resume_hint")}>
        <Switch on={settings.value.resume_after_limit === true} disabled={!online.value} onChange={resume} />
        {t("limit.resume")}
      </label>
    </div>
  );
}
