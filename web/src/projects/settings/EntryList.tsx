import { Pencil, Plus, Trash2 } from "lucide-preact";
import type { Entry } from "@/api.gen";
import { attempt, baseApi, machineOf, settings, showToast, t } from "@/base";
import { Button, openDialog, useFetched } from "@/ui";
import { type Removed, settingsApi, type Table } from "./api";
import { EntryDialog } from "./EntryDialog";
import { addWords, NAME, summaryOf } from "./forms";
import { controlId, SettingRow, type Shown } from "./SettingRow";
import { sourceWords } from "./sources";
import "./EntryList.css";

/** The row goes, so the focus moves to the element with the id `next`. */
export function removeWithUndo(request: Promise<Removed>, name: string, next: string, canUndo = true): void {
  const offerUndo = (removed: Removed) =>
    showToast({ text: t("entry.removed", { name }), undo: canUndo ? () => settingsApi.undo(removed) : undefined });
  document.getElementById(next)?.focus();
  attempt(request.then(offerUndo));
}

function EntryRow({ table, entry, onChanged }: { table: Table; entry: Entry; onChanged: () => void }) {
  const { name, values, source } = entry;
  const { project } = table;
  // Editing any other saves one of that name, which then comes before it.
  const isOwn = source === (project ? "project" : "general");
  const origin = source ? (project || !isOwn) && sourceWords(entry) : t("source.installed");
  const summary = summaryOf(table.table, values);

  function edit() {
    const form = { table, was: isOwn ? name : undefined, values: { ...values, [NAME]: name } };
    openDialog(<EntryDialog {...form} onSaved={onChanged} />);
  }

  function makeDefault(row: Element | null) {
    row?.querySelector<HTMLElement>("[data-edit]")?.focus();
    const key = "default_preset";
    attempt((project ? settingsApi.setOwn(project, key, name) : baseApi.setSetting(key, name)).then(onChanged));
  }

  return (
    <li>
      <div>
        <p class="entry-name">
          <bdi class="ellipsis">{name}</bdi>
          {entry.is_default && <span class="tag">{t("entry.default")}</span>}
          {origin && <span class="hint">{origin}</span>}
        </p>
        {summary !== name && (
          <p class="entry-summary ellipsis" title={summary} dir="ltr">
            {summary}
          </p>
        )}
      </div>
      <div class="place-actions">
        {table.table === "presets" && !entry.is_default && (
          <Button
            look="quiet"
            label={`${t("entry.make_default")}: ${name}`}
            onClick={(event) => makeDefault(event.currentTarget.closest("li"))}
          >
            {t("entry.make_default")}
          </Button>
        )}
        <Button icon={Pencil} label={t("entry.edit", { name })} data-edit onClick={edit} />
        {isOwn && (
          <Button
            icon={Trash2}
            label={t("entry.remove", { name })}
            onClick={() =>
              removeWithUndo(settingsApi.remove(table, name), name, controlId(table.table), !machineOf(project))
            }
          />
        )}
      </div>
    </li>
  );
}

interface Props {
  table: Table;
  setting: Shown;
  /** When this changes, they are read again. */
  cue?: unknown;
}

/** A table of the settings, whose entries are added, edited and removed here. */
export function EntryList({ table, setting, cue }: Props) {
  const [entries, refresh] = useFetched(() => settingsApi.entries(table), [JSON.stringify(settings.value), cue]);
  const add = (
    <Button
      id={controlId(table.table)}
      icon={Plus}
      onClick={() => openDialog(<EntryDialog table={table} onSaved={refresh} />)}
    >
      {addWords(table.table)}
    </Button>
  );
  return (
    <SettingRow setting={setting} control={add}>
      {Boolean(entries?.length) && (
        <ol class="entries" aria-label={setting.label}>
          {entries?.map((entry) => (
            <EntryRow key={entry.name} table={table} entry={entry} onChanged={refresh} />
          ))}
        </ol>
      )}
    </SettingRow>
  );
}
