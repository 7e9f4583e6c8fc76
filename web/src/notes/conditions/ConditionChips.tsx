import {
  AlarmClock,
  CircleParking,
  Eraser,
  FlaskConical,
  Link2,
  type LucideIcon,
  ShieldQuestionMark,
  X,
} from "lucide-preact";
import type { Note } from "@/api.gen";
import { moment, t } from "@/base";
import { labelOf, sessionOf } from "@/sessions/state";
import type { Conditions } from "../api";
import { findNote } from "../state";
import { firstLine } from "../words";
import { conditionsOf, isPlain, PLAIN } from "./conditions";
import "./ConditionChips.css";

export const ICONS: Record<keyof Conditions, LucideIcon> = {
  parked: CircleParking,
  at: AlarmClock,
  after: Link2,
  fresh: Eraser,
  check: FlaskConical,
  verify: ShieldQuestionMark,
};
const NAMES = Object.keys(ICONS) as (keyof Conditions)[];

interface Props {
  conditions: Conditions;
  tab: string;
  awaited?: Note["awaited"];
  /** Gives each chip a button that removes it. */
  onChange?: (conditions: Conditions) => void;
}

function afterWords({ conditions, tab, awaited }: Props): string {
  const open = conditions.after ? findNote(conditions.after) : undefined;
  const other = awaited ?? (open && { summary: firstLine(open.text), session: open.session });
  if (!other) return t("chip.after_closed");
  const elsewhere = other.session !== tab && other.session && sessionOf(other.session);
  return t("chip.after", { note: elsewhere ? `${labelOf(elsewhere.id)}: ${other.summary}` : other.summary });
}

function words(name: keyof Conditions, props: Props): string {
  if (name === "at") return moment(props.conditions.at ?? "");
  if (name === "check") return props.conditions.check ?? "";
  if (name === "verify") return t("chip.verify", { command: props.conditions.verify ?? "" });
  return name === "after" ? afterWords(props) : t(`chip.${name}`);
}

export function ConditionChips(props: Props) {
  const { conditions, onChange } = props;
  if (isPlain(conditions)) return null;
  return (
    <ul class="chips condition-chips" aria-label={t("conditions.title")}>
      {NAMES.filter((name) => conditions[name]).map((name) => {
        const [Icon, text, kind] = [ICONS[name], words(name, props), t(`conditions.${name}`)];
        return (
          <li key={name} class="chip" data-tone="neutral" title={`${kind} · ${text}`}>
            <Icon role="img" aria-label={kind} />
            <bdi class="ellipsis">{text}</bdi>
            {onChange && (
              <button
                type="button"
                aria-label={t("chip.remove", { condition: kind })}
                onClick={() => onChange({ ...conditionsOf(conditions), [name]: PLAIN[name] })}
              >
                <X />
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
