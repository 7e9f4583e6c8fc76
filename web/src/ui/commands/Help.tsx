import type { ComponentChildren } from "preact";
import { commandById, commands, KEYS, panesAreShown, printKeys, t } from "@/base";
import { Dialog, openDialog } from "../Dialog";
import { ShortcutRow } from "./ShortcutRow";
import "./Help.css";

type Row = [label: string, ...keys: string[]];
/** Keys that are no commands, by their headings. */
export type FixedKeys = () => Record<string, Row[]>;

function Group({ title, rows, children }: { title: string; rows: Row[]; children?: ComponentChildren }) {
  return (
    <div>
      <h3 class="hint">{title}</h3>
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

function Help({ fixedKeys }: { fixedKeys: FixedKeys }) {
  const listed = commands().filter(({ unlisted }) => !unlisted);
  const rowsOf = (workspace: boolean) =>
    listed
      .filter(({ id }) => id.startsWith("workspace.") === workspace)
      .map((command) => <ShortcutRow key={command.id} command={command} />);
  const numbered = (place: number) => printKeys(commandById(`tab.${place}`)?.keys[0] ?? "");
  const anywhere: Row[] = [
    [t("command.numbered"), `${numbered(1)} … ${numbered(9)}`],
    [t("help.escape"), KEYS.escape],
  ];
  const groups = [
    <Group key="anywhere" title={t("help.anywhere")} rows={anywhere}>
      {rowsOf(false)}
    </Group>,
    <Group key="workspace" title={t("help.workspace")} rows={[]}>
      {rowsOf(true)}
    </Group>,
  ];
  const [first, last] = panesAreShown() ? groups.reverse() : groups;
  return (
    <Dialog label={t("help.title")}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <section class="help" aria-label={t("help.title")} tabIndex={0} data-autofocus>
        {first}
        {Object.entries(fixedKeys()).map(([title, rows]) => (
          <Group key={title} title={title} rows={rows} />
        ))}
        {last}
      </section>
      <p class="help-hint hint">{t("keys.hint")}</p>
    </Dialog>
  );
}

export const openHelp = (fixedKeys: FixedKeys): void => openDialog(<Help fixedKeys={fixedKeys} />);
