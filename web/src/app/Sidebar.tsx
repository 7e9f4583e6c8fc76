import { waiting } from "@/attention/state";
import { commandById, hintOf, pageId, plural, t } from "@/base";
import { notesOf } from "@/notes/state";
import { PlansEntry } from "@/plans/PlansEntry";
import { planNeedCount } from "@/plans/state";
import { NewSessionButton } from "@/projects/launch/NewSessionButton";
import { SessionList } from "@/sessions/SessionList";
import { unreadCount } from "@/sessions/state";
import { CommandButton, Count, SideEntry, type Tone, UnreadCount } from "@/ui";
import { UnsavedEntry } from "@/workspace/UnsavedEntry";
import "./Sidebar.css";

const TOOLS = [
  "session.new",
  "picker",
  "page.projects",
  "page.search",
  "page.log",
  "page.checks",
  "page.settings",
  "pause",
  "help",
];
/** In the order of `Need.group`. */
const TONES: Tone[] = ["attention", "danger"];

const noteCount = (tab: string) => notesOf(tab).length;
const current = (id: string) => (id === `page.${pageId.value}` ? "page" : undefined);

function entry(name: "needs" | "results") {
  const id = `page.${name}`;
  const { icon, run } = commandById(id) ?? {};
  return {
    name,
    icon,
    label: t(`${name}.title`),
    title: hintOf(id),
    "aria-current": current(id),
    onClick: run,
  } as const;
}

export function Sidebar() {
  const [first, ofPlans] = [waiting.value[0], planNeedCount.value];
  const count = waiting.value.length + ofPlans;
  const tone = (first && TONES[first.need.group]) ?? (ofPlans > 0 ? "danger" : undefined);
  return (
    <nav class="side" aria-label={t("tabs.label")}>
      <div class="side-entries">
        <SideEntry {...entry("needs")} tone={tone}>
          <Count count={count} label={plural(ofPlans > 0 ? "plans.needs" : "tabs.blocked", count)} />
        </SideEntry>
        <SideEntry {...entry("results")}>
          <UnreadCount count={unreadCount.value} />
        </SideEntry>
        <PlansEntry />
      </div>
      <SessionList noteCount={noteCount} />
      <UnsavedEntry />
      <div class="side-new">
        <NewSessionButton look="quiet" />
      </div>
      <div class="side-tools">
        {TOOLS.map((id) => (
          <CommandButton key={id} id={id} aria-current={current(id)} />
        ))}
      </div>
    </nav>
  );
}
