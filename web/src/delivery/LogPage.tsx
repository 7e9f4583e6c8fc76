import { Check, CirclePause, Dot, type LucideIcon, SendHorizontal, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import type { LogEntry } from "@/api.gen";
import { catalog, t } from "@/base/catalog";
import { moment } from "@/base/time";
import { queues } from "@/notes/state";
import { sessionOf, sessions } from "@/sessions/state";
import { Button } from "@/ui/Button";
import type { Tone } from "@/ui/Card";
import { Select } from "@/ui/fields";
import { PageFrame } from "@/ui/PageFrame";
import { useFetched } from "@/ui/useFetched";
import { deliveryApi } from "./api";

const PAGE = 100;
const KINDS: Record<string, [LucideIcon, Tone]> = {
  held: [CirclePause, "neutral"],
  sent: [SendHorizontal, "working"],
  received: [Check, "working"],
  done: [Check, "good"],
  in_box: [TriangleAlert, "attention"],
  not_sent: [TriangleAlert, "attention"],
  cut_short: [TriangleAlert, "danger"],
};

function Entry({ entry }: { entry: LogEntry }) {
  const [Icon, tone] = KINDS[entry.kind] ?? [Dot, "neutral"];
  return (
    <li class="entry" data-tone={tone}>
      <Icon />
      <div>
        <p class="prose">{entry.message}</p>
        <p class="facts">
          {entry.label && <bdi class="ellipsis entry-tab">{entry.label}</bdi>}
          {entry.summary && <bdi class="ellipsis">{entry.summary}</bdi>}
        </p>
      </div>
      <time dateTime={entry.at} title={entry.at}>
        {moment(entry.at)}
      </time>
    </li>
  );
}

export function LogPage() {
  const [limit, setLimit] = useState(PAGE);
  const [chosen, choose] = useState("");
  const only = sessionOf(chosen) ? chosen : "";
  const [entries] = useFetched(() => deliveryApi.log(limit, only), [limit, only, queues.value, catalog.value]);
  const newestFirst = [...(entries ?? [])].reverse();
  const tabs = sessions.value.map(({ id, label }): [string, string] => [id, label]);
  const filter = (
    <Select
      aria-label={t("decisions.filter")}
      value={only}
      options={[["", t("decisions.all")], ...tabs]}
      onChange={choose}
    />
  );
  return (
    <PageFrame title={t("decisions.title")} about={t("decisions.about")} actions={filter}>
      {entries?.length === 0 && (
        <div class="empty">
          <h2>{t("decisions.empty.title")}</h2>
          <p>{t("decisions.empty.body")}</p>
        </div>
      )}
      <ol>
        {newestFirst.map((entry) => (
          <Entry key={`${entry.at} ${entry.note} ${entry.kind}`} entry={entry} />
        ))}
      </ol>
      {newestFirst.length >= limit && (
        <Button look="quiet" onClick={() => setLimit(limit + PAGE)}>
          {t("decisions.older")}
        </Button>
      )}
    </PageFrame>
  );
}
