// A picker for lists that are too long to show: it asks for the few best matches at each key.
import { type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { t } from "../../catalog";
import { Composition, cancelsPicker, stepInPicker } from "../../input/keys";
import { closeDialog, Dialog } from "../../ui/Dialog";
import "./code.css";

export const MAX_SHOWN = 30;

export interface Found {
  label: string;
  /** Where the typed letters are in the label, and in the detail. */
  hits?: readonly number[];
  detailHits?: readonly number[];
  run: () => unknown;
  icon?: LucideIcon;
  /** Follows the label, in a softer colour. */
  detail?: string;
  /** At the end of the row. */
  marks?: ComponentChildren;
  depth?: number;
}

interface Props {
  label: string;
  find: (typed: string) => Found[];
  /** More is on its way, so an Enter with nothing to choose waits for it. */
  loading?: boolean;
  remark?: string;
}

function withHits(text = "", hits: readonly number[] = []): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const from of hits) {
    if (from < done) continue;
    let to = from + 1;
    while (hits.includes(to)) to++;
    parts.push(text.slice(done, from), <mark>{text.slice(from, to)}</mark>);
    done = to;
  }
  return [...parts, text.slice(done)];
}

export function Finder({ label, find, loading, remark }: Props) {
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const [entered, setEntered] = useState(false);
  const composition = useMemo(() => new Composition(), []);
  const shown = useMemo(() => find(query.trim()), [find, query]);
  const active = shown[index] ?? shown[0];
  const activeId = active && `found-${shown.indexOf(active)}`;

  function choose(found: Found) {
    closeDialog();
    found.run();
  }

  useLayoutEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);
  useLayoutEffect(() => {
    if (entered && active) choose(active);
  }, [entered, active]);

  function onKeyDown(event: KeyboardEvent) {
    if (composition.owns(event)) return;
    const next = active && stepInPicker(shown, active, event);
    if (event.key === "Enter") active ? choose(active) : setEntered(Boolean(loading));
    else if (next) setIndex(shown.indexOf(next));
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
          aria-label={label}
          aria-expanded={shown.length > 0}
          aria-controls="finder-options"
          aria-activedescendant={activeId}
          placeholder={label}
          spellcheck={false}
          maxLength={200}
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setIndex(0);
            setEntered(false);
          }}
          onCompositionEnd={(event) => composition.end(event)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div class="picker-options finder" id="finder-options" role="listbox" aria-label={label} hidden={!active}>
        {shown.map((found, at) => (
          <button
            type="button"
            key={at}
            id={`found-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={found === active}
            data-tone="neutral"
            style={{ "--depth": found.depth ?? 0 }}
            onPointerMove={() => setIndex(at)}
            onClick={() => choose(found)}
          >
            {found.icon && <found.icon />}
            <bdi class="ellipsis">{withHits(found.label, found.hits)}</bdi>
            <bdi class="ellipsis finder-detail">{withHits(found.detail, found.detailHits)}</bdi>
            {found.marks}
          </button>
        ))}
      </div>
      {(remark || !active) && (
        <p class="picker-empty" role="status">
          {remark ?? t("picker.none")}
        </p>
      )}
    </Dialog>
  );
}
