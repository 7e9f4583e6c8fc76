import { Search } from "lucide-preact";
import { waiting } from "@/attention/state";
import { commandById, hintOf, keysOf, pageId, plural, t } from "@/base";
import { notesOf } from "@/notes/state";
import { PlansEntry } from "@/plans/PlansEntry";
import { planNeedCount } from "@/plans/state";
import { NewSessionButton } from "@/projects/launch/NewSessionButton";
import { AwayEntry } from "@/remotes/AwayEntry";
import { SessionList } from "@/sessions/SessionList";
import { unreadCount } from "@/sessions/state";
import { working } from "@/sessions/status";
import { Count, Shortcut, SideEntry, type Tone, UnreadCount } from "@/ui";
import { UnsavedEntry } from "@/workspace/UnsavedEntry";
import { AppMenu } from "./AppMenu";
import { openPicker } from "./picker";
import "./Sidebar.css";

/** In the order of `Need.group`. */
const TONES: Tone[] = ["attention", "danger"];

const noteCount = (tab: string) => notesOf(tab).length;

function entry(name: "needs" | "running" | "results") {
  const id = `page.${name}`;
  const { icon, run } = commandById(id) ?? {};
  return {
    name,
    icon,
    label: t(`${name}.title`),
    title: hintOf(id),
    "aria-current": (pageId.value === "review" ? "results" : pageId.value) === name ? "page" : undefined,
    onClick: run,
  } as const;
}

/** Who needs me, what is running, and what came back. */
function Glance() {
  const [first, ofPlans] = [waiting.value[0], planNeedCount.value];
  // Turns that have merely finished are counted only while nothing is held up.
  const count = waiting.value.filter(({ need }) => need.kind !== "finished").length + ofPlans || waiting.value.length;
  const tone = (first && TONES[first.need.group]) ?? (ofPlans > 0 ? "danger" : undefined);
  return (
    <div class="side-entries">
      <SideEntry {...entry("needs")} tone={tone}>
        <Count count={count} label={plural(ofPlans > 0 ? "plans.needs" : "tabs.blocked", count)} />
      </SideEntry>
      <SideEntry {...entry("running")}>
        <Count count={working.value.length} label={plural("needs.empty.working", working.value.length)} />
      </SideEntry>
      <SideEntry {...entry("results")}>
        <UnreadCount count={unreadCount.value} />
      </SideEntry>
      <PlansEntry />
    </div>
  );
}

export function Sidebar() {
  return (
    <nav class="side" aria-label={t("tabs.label")}>
      <button type="button" class="side-picker" title={hintOf("picker")} onClick={openPicker}>
        <Search />
        <span class="ellipsis">{t("menu.go_to")}</span>
        <Shortcut keys={keysOf("picker")} />
      </button>
      <Glance />
      <SessionList noteCount={noteCount} />
      <AwayEntry />
      <UnsavedEntry />
      <div class="side-footer">
        <NewSessionButton look="quiet" />
        <AppMenu />
      </div>
    </nav>
  );
}
