import { Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { stepThrough } from "@/base";
import "./SearchBox.css";

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  onChange: (words: string) => void;
  onKeyDown: (event: KeyboardEvent) => void;
  /** After the words. */
  children?: ComponentChildren;
}

/** Up and Down go round the page's search box and these rows. */
export function stepThroughFound(event: KeyboardEvent, rows: string, key = event.key): void {
  if (key !== "ArrowDown" && key !== "ArrowUp") return;
  event.preventDefault();
  const stops = [...document.querySelectorAll<HTMLElement>(`.search-box input, ${rows}`)];
  stepThrough(stops, event.target as HTMLElement, key)?.focus();
}

export function SearchBox({ label, placeholder = label, value, onChange, onKeyDown, children }: Props) {
  return (
    <div class="search-box">
      <label class="field hint">
        <Search />
        <input
          type="search"
          dir="auto"
          data-page-focus
          aria-label={label}
          placeholder={placeholder}
          spellcheck={false}
          maxLength={200}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {children}
      </label>
    </div>
  );
}
