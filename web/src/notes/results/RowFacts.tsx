import type { Note } from "@/api.gen";
import { clockLocale, moment, onMachine, t } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { Swatch } from "@/sessions/Swatch";
import { IDEABOX, sessionOf } from "@/sessions/state";
import { LineCounts } from "../ChangeFacts";
import { outcomesOf } from "../outcome";
import { homeOf, isShared, tabOf } from "../state";
import { timeOf } from "./merged";

export function Place({ id, note }: { id: string; note: Note }) {
  const session = sessionOf(tabOf(note));
  if (!session) {
    const own = tabOf(note) === IDEABOX ? onMachine(note.machine, t("ideabox")) : note.session_label;
    return (
      <bdi id={id} class="result-place hint ellipsis">
        {isShared(note) ? onMachine(homeOf(note), t(note.plan ? "plans.item" : "pools.one")) : own}
      </bdi>
    );
  }
  return (
    <button
      id={id}
      type="button"
      class="result-place hint link"
      tabIndex={-1}
      title={t("needs.open", { tab: session.label })}
      onClick={() => goToTab(session.id)}
    >
      <Swatch session={session} />
      <bdi class="ellipsis">{session.label}</bdi>
    </button>
  );
}

interface Props {
  id: string;
  note: Note;
  /** No heading above it gives the day. */
  dated: boolean;
}

export function RowFacts({ id, note, dated }: Props) {
  const at = timeOf(note);
  return (
    <div id={id} class="result-facts hint">
      {note.change && <LineCounts {...note.change} />}
      <span class="result-outcome">{outcomesOf(note)[0]}</span>
      <time dateTime={at}>
        {dated ? moment(at) : new Date(at).toLocaleTimeString(clockLocale.value, { timeStyle: "short" })}
      </time>
    </div>
  );
}
