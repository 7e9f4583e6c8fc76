import type { Setting } from "@/api.gen";

const isTable = (value: unknown): value is object => typeof value === "object" && !Array.isArray(value) && !!value;
const isSet = (value: unknown) => value !== null && value !== "" && value !== false && JSON.stringify(value) !== "[]";
const quoted = (word: unknown) => (typeof word === "string" && /^\S+$/.test(word) ? word : JSON.stringify(word));

/** Each value that is set, under its dotted name. */
function flatten(value: unknown, name: string[] = []): [string, string][] {
  if (isTable(value)) return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...name, key]));
  if (!isSet(value)) return [];
  return [[name.join("."), Array.isArray(value) ? value.map(quoted).join(" ") : String(value)]];
}

/** What a table of the settings file holds, to read. */
export function SettingTable({ setting }: { setting: Setting }) {
  const entries = Object.entries(setting.value ?? {});
  if (entries.length === 0) return null;
  return (
    <dl class="setting-extra setting-table">
      {entries.map(([name, entry]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {flatten(entry).map(([key, text]) => (
              <p key={key}>
                {key && `${key} `}
                <code>{text}</code>
              </p>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
