import { Check, CirclePause, Dot, type LucideIcon, SendHorizontal, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import type { LogEntry } from "@/api.gen";
import { catalog, moment, t } from "@/base";
import { queues } from "@/notes/state";
import { shownTitle } from "@/notes/words";
import { sessionOf, sessions } from "@/sessions/state";
import { Empty, Gaps, PageFrame, Select, ShowOlder, type Tone, useFetched } from "@/ui";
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
  const [Icon, tone] = (Object.hasOwn(KINDS, entry.kind) && KINDS[entry.kind]) || [Dot, "neutral"];
  return (
    <li class="entry list-row" data-tone={tone}>
      <Icon />
      <div>
        <p class="prose">{entry.message}</p>
        <p class="facts">
          {entry.label && <bdi class="ellipsis entry-tab">{entry.label}</bdi>}
          {entry.summary && <bdi class="ellipsis">{shownTitle(entry.summary)}</bdi>}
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
      <Gaps />
      {entries?.length === 0 && <Empty title={t("decisions.empty.title")} text={t("decisions.empty.body")} />}
      <ol>
        {newestFirst.map((entry) => (
          <Entry key={`${entry.at} ${entry.note} ${entry.kind}`} entry={entry} />
        ))}
      </ol>
      <ShowOlder label="decisions.older" onClick={newestFirst.length >= limit && (() => setLimit(limit + PAGE))} />
    </PageFrame>
  );
}
