import fuzzysort from "fuzzysort";
import { type LucideIcon, Search } from "lucide-preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { t } from "../catalog";
import { Composition, cancelsPicker, isPress, stepInPicker } from "../input/keys";
import { closeDialog, Dialog, openDialog } from "./Dialog";
import { Shortcut } from "./Shortcut";

export interface PickerItem {
  id: string;
  label: string;
  icon: LucideIcon;
  run: () => unknown;
  tone?: string;
  detail?: string;
  /** Found by these words too. */
  keywords?: string;
  keys?: string;
  /** Run by Ctrl+Shift+Backspace. */
  toggle?: () => unknown;
}

interface Props {
  label: string;
  items: PickerItem[];
  /** A last choice that is made from what was typed. */
  fallback?: (typed: string) => PickerItem;
}

const THRESHOLD = 0.25;
const SIDE_MATCH_WEIGHT = 0.6;
const optionId = (item: PickerItem) => `option-${item.id}`;

function matching(items: PickerItem[], typed: string): PickerItem[] {
  const found = fuzzysort.go(typed, items, {
    keys: ["label", "detail", "keywords"],
    limit: 0,
    threshold: THRESHOLD,
    scoreFn: (result) => result.score * (result[0]?.score ? 1 : SIDE_MATCH_WEIGHT),
  });
  return found.map(({ obj }) => obj);
}

function choose(item: PickerItem): void {
  closeDialog();
  item.run();
}

export function Picker({ label, items, fallback }: Props) {
  const [query, setQuery] = useState("");
  const [activeId, setActiveId] = useState<string>();
  const composition = useMemo(() => new Composition(), []);
  const typed = query.trim();
  const shown = typed ? [...matching(items, typed), ...(fallback ? [fallback(typed)] : [])] : items;
  const active = shown.find(({ id }) => id === activeId) ?? shown[0];

  useLayoutEffect(() => {
    if (active) document.getElementById(optionId(active))?.scrollIntoView({ block: "nearest" });
  }, [active?.id]);

  function onKeyDown(event: KeyboardEvent) {
    if (composition.owns(event)) return;
    const next = active && stepInPicker(shown, active, event);
    if (next) setActiveId(next.id);
    else if (active && event.key === "Enter") choose(active);
    else if (active?.toggle && isPress(event, "$mod+Shift+Backspace")) choose({ ...active, run: active.toggle });
    else if (cancelsPicker(event)) closeDialog();
    else return;
    event.preventDefault();
  }

  return (
    <Dialog label={label} bare>
      <div class="picker-input">
        <Search />
        <input
          role="combobox"
          dir="auto"
          aria-label={label}
          aria-expanded={shown.length > 0}
          aria-controls="picker-options"
          aria-activedescendant={active && optionId(active)}
          placeholder={label}
          spellcheck={false}
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setActiveId(undefined);
          }}
          onCompositionEnd={(event) => composition.end(event)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div class="picker-options" id="picker-options" role="listbox" aria-label={label} hidden={!active}>
        {shown.map((item) => (
          <button
            type="button"
            key={item.id}
            id={optionId(item)}
            role="option"
            tabIndex={-1}
            aria-selected={item === active}
            data-tone={item.tone ?? "neutral"}
            onPointerMove={() => setActiveId(item.id)}
            onClick={() => choose(item)}
          >
            <item.icon />
            <bdi class="ellipsis">{item.label}</bdi>
            {item.detail && <span class="picker-detail">{item.detail}</span>}
            {item.keys && <Shortcut keys={item.keys} />}
          </button>
        ))}
      </div>
      {!active && <p class="picker-empty">{t("picker.none")}</p>}
    </Dialog>
  );
}

export function openPicker(props: Props): void {
  openDialog(<Picker key={props.label} {...props} />);
}
