import { ChevronDown, Lightbulb, X } from "lucide-preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import {
  ALT,
  connection,
  focusHomeIfFree,
  focusNoteBox,
  hideWindow,
  isNative,
  onNative,
  showToast,
  stepThrough,
  t,
  withCommandKey,
} from "@/base";
import { tabChoices } from "@/sessions/menuItems";
import { StatePill } from "@/sessions/StatePill";
import { Swatch } from "@/sessions/Swatch";
import { IDEABOX, labelOf, sessionOf } from "@/sessions/state";
import { Button, dialogIsOpen, FieldError, Overlays, openMenu, Phrase } from "@/ui";
import { Composer } from "../Composer";
import { quickNote } from "./state";
import "./QuickNote.css";

type Quick = ReturnType<typeof quickNote>;

/** The tab that this key switches to. */
function switchedTo(event: KeyboardEvent, { targets, target }: Quick): string | undefined {
  const step = (key: string) => stepThrough(targets.value, target.value, key);
  if (event.ctrlKey && event.code === "Tab") return step(event.shiftKey ? "ArrowUp" : "ArrowDown");
  if (event.altKey) return event.key === "ArrowUp" || event.key === "ArrowDown" ? step(event.key) : undefined;
  const digit = withCommandKey(event) && /^Digit([1-9])$/.exec(event.code)?.[1];
  return digit ? targets.value[Number(digit) - 1] : undefined;
}

function listen(quick: Quick): void {
  onNative((message) => {
    if (message.type !== "quick") return;
    quick.aim(message.tab);
    focusNoteBox();
  });
  addEventListener("focus", focusHomeIfFree);
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || dialogIsOpen()) return;
    if (event.key === "Escape") hideWindow();
    const tab = switchedTo(event, quick);
    if (!tab) return;
    event.preventDefault();
    quick.aim(tab);
  });
}

function Target({ quick }: { quick: Quick }) {
  const tab = quick.target.value;
  const session = sessionOf(tab);
  const label = t("quick.to", { tab: labelOf(tab) });

  function choose(next: string) {
    quick.aim(next);
    focusNoteBox();
  }

  function open(anchor: HTMLElement) {
    openMenu({ anchor, label, groups: [tabChoices(choose).map((item) => ({ ...item, checked: item.tab === tab }))] });
  }

  return (
    <header class="quick-target" aria-live="polite">
      <Button look="quiet" local aria-haspopup="menu" label={label} onClick={(event) => open(event.currentTarget)}>
        {session ? <Swatch session={session} /> : <Lightbulb />}
        <bdi class="ellipsis">{labelOf(tab)}</bdi>
        <ChevronDown />
      </Button>
      {session && <StatePill session={session} />}
      <span class="quick-hint">
        {quick.targets.value.length > 1 && (
          <>
            <span class="shortcut">{ALT}↑↓</span> {t("quick.switch")}
          </>
        )}
      </span>
      {isNative && <Button icon={X} local label={t("quick.close")} onClick={hideWindow} />}
    </header>
  );
}

export function QuickNote() {
  const quick = useMemo(quickNote, []);
  const tab = quick.target.value;
  useLayoutEffect(() => listen(quick), []);
  useLayoutEffect(() => {
    document.title = t("quick.title");
    focusHomeIfFree();
  });

  function onAdded() {
    if (!isNative) showToast({ text: t("quick.added", { tab: labelOf(tab) }) });
    // The user may be typing the next note already.
    else if (!quick.draft.text.value) hideWindow();
  }

  return (
    <main class="quick" aria-label={t("quick.title")}>
      <Target quick={quick} />
      <Composer draft={quick.draft} tab={tab} canSend={tab !== IDEABOX} onAdded={onAdded} />
      {connection.value !== "online" && (
        <FieldError>
          <Phrase text={t(`connection.${connection.value}`)} />
        </FieldError>
      )}
      <Overlays />
    </main>
  );
}
