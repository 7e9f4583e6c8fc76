import { Server, Unplug } from "lucide-preact";
import type { Note } from "@/api.gen";
import { ageWords, isAway, t } from "@/base";
import { homeOf, isKept } from "./state";

/** Which machine has a note, where its tab does not say so, and whether this is old news. */
export function whereabouts(note: Note): string {
  const name = homeOf(note);
  if (!name) return "";
  if (!isKept(note)) return [!note.session && !note.pool && name, ageWords(name)].filter(Boolean).join(" · ");
  return isAway(name) ? t(note.in_transfer ? "machines.in_transfer" : "machines.kept", { name }) : "";
}

/** An item of a `.facts` line. */
export function Whereabouts({ note }: { note: Note }) {
  const words = whereabouts(note);
  if (!words) return null;
  return (
    <span
      class="fact whereabouts"
      data-tone={isKept(note) ? "attention" : undefined}
      title={note.in_transfer ? t("machines.in_transfer_hint") : undefined}
    >
      {isAway(homeOf(note)) ? <Unplug /> : <Server />}
      <span class="ellipsis">{words}</span>
    </span>
  );
}
