import type { ComponentChildren } from "preact";
import { commandById, commands, NUMBERED_TABS } from "@/app/commands";
import { t } from "@/base/catalog";
import { CONDITIONS_KEY, KEYS, printKeys } from "@/base/keys";
import { inWorkspace } from "@/workspace/state";
import { Dialog, openDialog } from "../Dialog";
import { ShortcutRow } from "./ShortcutRow";

type Row = [label: string, ...keys: string[]];

function Group({ title, rows, children }: { title: string; rows: Row[]; children?: ComponentChildren }) {
  return (
    <div>
      <h3>{title}</h3>
      <dl>
        {children}
        {rows.map(([label, ...keys]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {keys.map((each) => (
                <kbd key={each}>{each}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function Help() {
  const listed = commands().filter(({ unlisted }) => !unlisted);
  const rowsOf = (workspace: boolean) =>
    listed
      .filter(({ id }) => id.startsWith("workspace.") === workspace)
      .map((command) => <ShortcutRow key={command.id} command={command} />);
  const numbered = (place: number) => printKeys(commandById(`tab.${place}`)?.keys[0] ?? "");
  const anywhere: Row[] = [
    [t("command.numbered"), `${numbered(1)} … ${numbered(NUMBERED_TABS)}`],
    [t("help.escape"), KEYS.escape],
  ];
  const noteBox: Row[] = [
    [t("composer.add"), KEYS.enter],
    [t("composer.send"), KEYS.send],
    [t("conditions.title"), printKeys(CONDITIONS_KEY)],
    [t("help.new_line"), KEYS.newLine],
    [t("help.paste"), printKeys("$mod+v")],
    [t("help.into_queue"), "↓"],
  ];
  const queue: Row[] = [
    [t("note.edit"), KEYS.enter],
    [t("help.send"), KEYS.send],
    [t("conditions.title"), printKeys(CONDITIONS_KEY)],
    [t("note.up"), KEYS.up],
    [t("note.down"), KEYS.down],
    [t("note.top"), printKeys("Alt+Home")],
    [t("note.move_to"), printKeys("Alt+m")],
    [t("note.star"), printKeys("Alt+s")],
    [t("note.done"), printKeys("Alt+d")],
    [t("note.more"), printKeys("Shift+F10")],
    [t("note.delete"), KEYS.remove],
    [t("toast.undo"), KEYS.undo],
  ];
  const groups = [
    <Group key="anywhere" title={t("help.anywhere")} rows={anywhere}>
      {rowsOf(false)}
    </Group>,
    <Group key="workspace" title={t("help.workspace")} rows={[]}>
      {rowsOf(true)}
    </Group>,
  ];
  const [first, last] = inWorkspace.value ? groups.reverse() : groups;
  return (
    <Dialog label={t("help.title")}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <section class="help" aria-label={t("help.title")} tabIndex={0} data-autofocus>
        {first}
        <Group title={t("help.note_box")} rows={noteBox} />
        <Group title={t("help.queue")} rows={queue} />
        {last}
      </section>
      <p class="help-hint">{t("keys.hint")}</p>
    </Dialog>
  );
}

export function openHelp(): void {
  openDialog(<Help />);
}
