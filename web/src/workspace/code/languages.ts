// Each language is fetched when the first file needs it.

import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

const script = (typescript: boolean, jsx: boolean) => async () =>
  (await import("@codemirror/lang-javascript")).javascript({ typescript, jsx });
const clike = (name: "csharp" | "kotlin" | "scala" | "dart") => async () =>
  StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike"))[name]);

/** By the endings of file names, or by whole names. */
const LANGUAGES: Record<string, () => Promise<Extension>> = {
  "js jsx mjs cjs": script(false, true),
  "ts mts cts": script(true, false),
  tsx: script(true, true),
  "py pyi": async () => (await import("@codemirror/lang-python")).python(),
  "md markdown mdx": async () => {
    const { markdown, markdownLanguage } = await import("@codemirror/lang-markdown");
    return markdown({ base: markdownLanguage, completeHTMLTags: false });
  },
  "c h cc cpp cxx hh hpp": async () => (await import("@codemirror/lang-cpp")).cpp(),
  "css scss less": async () => (await import("@codemirror/lang-css")).css(),
  go: async () => (await import("@codemirror/lang-go")).go(),
  "html htm vue svelte xml svg": async () => (await import("@codemirror/lang-html")).html(),
  java: async () => (await import("@codemirror/lang-java")).java(),
  "json jsonc jsonl": async () => (await import("@codemirror/lang-json")).json(),
  rs: async () => (await import("@codemirror/lang-rust")).rust(),
  "yaml yml": async () => (await import("@codemirror/lang-yaml")).yaml(),
  "sh bash zsh": async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/shell")).shell),
  toml: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/toml")).toml),
  "rb gemfile": async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/ruby")).ruby),
  sql: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/sql")).standardSQL),
  swift: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/swift")).swift),
  lua: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/lua")).lua),
  dockerfile: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/dockerfile")).dockerFile),
  cs: clike("csharp"),
  "kt kts": clike("kotlin"),
  scala: clike("scala"),
  dart: clike("dart"),
};

export const isProse = (path: string): boolean => /\.(md|markdown|mdx|txt|rst)$/i.test(path);

/** Plain text when the language is unknown, or cannot be fetched. */
export async function languageOf(path: string): Promise<Extension> {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const found = Object.entries(LANGUAGES).find(([endings]) => endings.split(" ").includes(ending));
  return found ? found[1]().catch(() => []) : [];
}
