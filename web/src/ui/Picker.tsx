// The dialog for choosing by typing. It asks for the best matches at each key, so a list may be of any length.

import { type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { isPress, stepThrough, t } from "@/base";
import { closeDialog, Dialog } from "./Dialog";
import "./Picker.css";

/** For a list that is too long to show. */
export const MAX_SHOWN = 30;
const PAGE = 10;
// These two follow picker.css.
const ROW_PIXELS = 32;
const ROWS_IN_SIGHT = 12;

export interface Found {
  label: string;
  /** Where the typed letters are in the label, and in the detail. */
  hits?: readonly number[];
  detailHits?: readonly number[];
  run: () => unknown;
  /** Run by Ctrl+Shift+Backspace. */
  toggle?: () => unknown;
  icon?: LucideIcon;
  tone?: string;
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

/** Where a key leads. Ctrl+N and Ctrl+P are the arrows, and the page keys stop at the ends. */
function step<T>(items: T[], current: T, event: KeyboardEvent): T | undefined {
  const key = isPress(event, "Control+n") ? "ArrowDown" : isPress(event, "Control+p") ? "ArrowUp" : event.key;
  if (key === "ArrowDown" || key === "ArrowUp") return stepThrough(items, current, key);
  if (key === "PageDown") return items[items.indexOf(current) + PAGE] ?? items.at(-1);
  return key === "PageUp" ? (items[items.indexOf(current) - PAGE] ?? items[0]) : undefined;
}

/** Ctrl+C, unless there is a selection to copy. */
function cancels(event: KeyboardEvent): boolean {
  const { selectionStart, selectionEnd } = event.target as HTMLInputElement;
  return isPress(event, "Control+c") && selectionStart === selectionEnd;
}

export function Picker({ label, find, loading, remark }: Props) {
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const [entered, setEntered] = useState(false);
  const [scrolledRows, setScrolledRows] = useState(0);
  const shown = useMemo(() => find(query.trim()), [find, query]);
  const active = shown[index] ?? shown[0];
  const activeAt = active ? shown.indexOf(active) : 0;
  const activeId = active && `option-${activeAt}`;
  // Each key changes every row, so those below the fold are only drawn on the way there.
  const drawn = shown.slice(0, Math.max(scrolledRows + ROWS_IN_SIGHT, activeAt + 1));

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
    const next = active && step(shown, active, event);
    if (event.key === "Enter") active ? choose(active) : setEntered(Boolean(loading));
    else if (next) setIndex(shown.indexOf(next));
    else if (active?.toggle && isPress(event, "$mod+Shift+Backspace")) choose({ ...active, run: active.toggle });
    else if (cancels(event)) closeDialog();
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
          onKeyDown={onKeyDown}
        />
      </div>
      <div
        class="picker-options"
        id="picker-options"
        role="listbox"
        aria-label={label}
        hidden={!active}
        style={{ "--undrawn": shown.length - drawn.length }}
        onScroll={(event) => setScrolledRows(Math.ceil(event.currentTarget.scrollTop / ROW_PIXELS))}
      >
        {drawn.map((found, at) => (
          <button
            type="button"
            key={at}
            id={`option-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={found === active}
            aria-posinset={at + 1}
            aria-setsize={shown.length}
            data-tone={found.tone ?? "neutral"}
            style={{ "--depth": found.depth ?? 0 }}
            onPointerMove={() => setIndex(at)}
            onClick={() => choose(found)}
          >
            {found.icon && <found.icon />}
            <bdi class="ellipsis">{withHits(found.label, found.hits)}</bdi>
            {found.detail !== undefined && (
              <bdi class="ellipsis picker-aside hint">{withHits(found.detail, found.detailHits)}</bdi>
            )}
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
