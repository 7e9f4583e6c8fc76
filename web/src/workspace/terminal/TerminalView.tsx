import {
  AArrowDown,
  AArrowUp,
  ALargeSmall,
  ArrowDownToLine,
  ClipboardPaste,
  Copy,
  SquareTerminal,
  X,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { APPLE, copyText, isAway, t } from "@/base";
import { Button, menuItem, openMenu, SteadyButton, useMachine, useReach } from "@/ui";
import { Placeholder } from "../Placeholder";
import type { ViewProps } from "../view";
import { Display } from "./display";
import { copySelection, pasteClipboard } from "./input";
import type { Closed, Kind } from "./link";
import { stepFontSize } from "./surface";
import "@xterm/xterm/css/xterm.css";
import "./TerminalView.css";

type Props = ViewProps & { kind: Kind };

const RETRY_MS = 2000;
const HELD = APPLE ? "⌘" : "Ctrl+Shift+";

export function TerminalView(props: Props) {
  const { session, kind } = props;
  const absence = kind === "agent" && (session.state === "ended" ? "ended" : !session.pane && "outside_tmux");
  if (absence)
    return <Placeholder register={props.register} icon={SquareTerminal} text={t(`terminal.closed.${absence}`)} />;
  return <Attached key={`${session.id} ${kind} ${kind === "agent" && session.pane}`} {...props} />;
}

function Why({ reason, cause = "", children }: Closed & { children?: ComponentChildren }) {
  const name = useMachine();
  return (
    <div class="pane-empty terminal-why" role="status">
      <SquareTerminal />
      <p>
        {name && (reason === "offline" || isAway(name))
          ? t("machines.terminal", { name })
          : t(`terminal.closed.${reason}`, { cause })}
      </p>
      {children}
    </div>
  );
}

function Attached({ session, kind, place, register }: Props) {
  const stage = useRef<HTMLDivElement>(null);
  const [display, setDisplay] = useState<Display | null>(null);
  const closed = display?.closed.value;
  const screen = display?.screen.value;
  const offered = display?.offered.value;

  useLayoutEffect(() => {
    const made = new Display(stage.current as HTMLElement, session.id, kind, place);
    // While its machine is out of reach, it waits as one that was cut off does.
    if (isAway(session.machine)) made.closed.value = { reason: "offline" };
    else made.connect();
    setDisplay(made);
    register({ focus: () => made.live.terminal.focus(), scrollBy: (amount, unit) => made.scrollBy(amount, unit) });
    return () => {
      register(null);
      made.dispose();
    };
  }, []);

  const reach = useReach();
  const wasOnline = useRef(true);
  useEffect(() => {
    const isBack = reach && !wasOnline.current;
    wasOnline.current = reach;
    // The link to a machine may fail before it is known to be out of reach.
    const wasCut = closed?.reason === "offline" || (isBack && session.machine && closed?.reason === "failed");
    if (!wasCut || !reach) return;
    const timer = setTimeout(() => display?.connect(), isBack ? 0 : RETRY_MS);
    return () => clearTimeout(timer);
  }, [closed, reach]);

  function then(action: (display: Display) => void) {
    return () => {
      if (!display) return;
      action(display);
      display.live.terminal.focus();
    };
  }

  return (
    <div class="terminal-view column" data-kind={kind}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: each item of the menu has a key */}
      <div
        class="terminal-stage"
        data-scrolled={display?.scrollback.shown.value}
        ref={stage}
        onContextMenu={(event) => display && showMenu(event, display)}
      >
        <div class="terminal-live" />
        <div class="terminal-copy" />
      </div>
      {display?.scrollback.shown.value && (
        <div class="terminal-return">
          <Button local icon={ArrowDownToLine} onClick={then(({ scrollback }) => scrollback.close())}>
            {t("terminal.to_live")}
          </Button>
        </div>
      )}
      {screen?.shared && !closed && (
        <div class="terminal-shared hint">
          <span class="ellipsis">
            {t(display?.insist.value ? "terminal.fitted" : "terminal.shared", {
              size: `${screen.columns}×${screen.rows}`,
            })}
          </span>
          <Button look="quiet" onClick={then(({ insist }) => (insist.value = !insist.value))}>
            {t(display?.insist.value ? "terminal.unfit" : "terminal.fit")}
          </Button>
        </div>
      )}
      {offered && (
        <div class="terminal-shared hint" role="status">
          <span class="ellipsis" title={offered.slice(0, 1000)}>
            {t("machines.offers_copy", { name: session.machine ?? "", text: offered.slice(0, 200) })}
          </span>
          <SteadyButton
            place={offered}
            onPress={then((each) => {
              copyText(offered);
              each.offered.value = null;
            })}
          >
            {t("terminal.copy")}
          </SteadyButton>
          <Button local icon={X} label={t("toast.dismiss")} onClick={then((each) => (each.offered.value = null))} />
        </div>
      )}
      {closed && (
        <Why {...closed}>
          {closed.reason !== "offline" && closed.reason !== "ended" && (
            <Button onClick={then((each) => each.connect())}>
              {t(closed.reason === "shell_exited" ? "terminal.new_shell" : "terminal.retry")}
            </Button>
          )}
        </Why>
      )}
    </div>
  );
}

function showMenu(event: MouseEvent, { front, live }: Display): void {
  event.preventDefault();
  // The click belongs to a program that has asked for the mouse.
  if (!front.textarea || (front.modes.mouseTrackingMode !== "none" && !event.shiftKey)) return;

  openMenu({
    // xterm.js has just moved it under the pointer.
    anchor: front.textarea,
    label: t("terminal.menu"),
    groups: [
      [
        menuItem("terminal.copy", Copy, `${HELD}C`, () => copySelection(front), !front.hasSelection()),
        menuItem("terminal.paste", ClipboardPaste, `${HELD}V`, () => pasteClipboard(live.terminal)),
      ],
      [
        menuItem("terminal.font_larger", AArrowUp, `${HELD}=`, () => stepFontSize(1)),
        menuItem("terminal.font_smaller", AArrowDown, `${HELD}-`, () => stepFontSize(-1)),
        menuItem("terminal.font_usual", ALargeSmall, `${HELD}0`, () => stepFontSize(0)),
      ],
    ],
  });
}
