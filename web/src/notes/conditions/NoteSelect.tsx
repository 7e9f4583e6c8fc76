import type { Note } from "@/api.gen";
import { machineOf, t } from "@/base";
import { labelOf, tabs } from "@/sessions/state";
import { Select } from "@/ui";
import { findNote, homeOf, notesOf } from "../state";
import { firstLine } from "../words";

interface Props {
  id: string;
  /** Its notes come first. */
  tab: string;
  /** The note that is to wait, if it exists yet. */
  note?: Note;
  value: string | null;
  onChange: (id: string | null) => void;
}

/** The open notes of all tabs. A note can wait only for one on its own machine. */
export function NoteSelect({ id, tab, note, value, onChange }: Props) {
  const machine = note ? homeOf(note) : machineOf(tab);
  const groups = [...new Set([tab, ...tabs.value.slice(1), ...tabs.value])]
    .map((each) => ({
      tab: each,
      notes: notesOf(each).filter((other) => other.id !== note?.id && homeOf(other) === machine),
    }))
    .filter(({ notes }) => notes.length > 0);
  const closed = value === note?.after && note.awaited;
  return (
    <Select
      id={id}
      aria-describedby={`${id}-help`}
      value={value ?? ""}
      options={[["", t(groups.length > 0 ? "conditions.after_none" : "conditions.after_empty")]]}
      onChange={(chosen) => onChange(chosen || null)}
    >
      {value && !findNote(value) && (
        <option value={value}>
          {closed ? `${closed.summary} (${t(`status.${closed.status}`)})` : t("chip.after_closed")}
        </option>
      )}
      {groups.map((group) => (
        <optgroup key={group.tab} label={labelOf(group.tab)}>
          {group.notes.map((other) => (
            <option key={other.id} value={other.id}>
              {firstLine(other.text)}
            </option>
          ))}
        </optgroup>
      ))}
    </Select>
  );
}
