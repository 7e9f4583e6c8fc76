import { ArrowDownToLine, ChevronDown, FolderOpen, SendHorizontal, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Session } from "@/api.gen";
import { hintOf, isPress, KEYS, t } from "@/base";
import { Button, OnMachine, openMenu } from "@/ui";
import { goToWait, refocus, registered } from "./actions";
import { openInPane } from "./openInPane";
import { PaneView } from "./PaneView";
import { change, closePane, layoutOf, type Pane, placeOf, showView, type ViewName } from "./state";
import { hasUnsaved } from "./unsavedFiles";
import { GLOBAL_TODO, PROJECT_TODO, type ViewActions } from "./view";
import { ICONS, nameOf, VIEW_NAMES } from "./viewNames";
import "./PaneFrame.css";

interface Props {
  session: Session;
  pane: Pane;
  index: number;
}

function PaneBar({ session: { id }, pane, index }: Props) {
  const { view, path } = pane;
  const send = registered.value[pane.id]?.send;
  const title = view === "code" && path ? path : nameOf(view);
  const files: Partial<Record<ViewName, string>> = { code: path, todo: PROJECT_TODO, global: GLOBAL_TODO };

  function chooseView(anchor: HTMLElement) {
    const choices = VIEW_NAMES.map((name) => ({
      label: nameOf(name),
      icon: ICONS[name],
      checked: name === view,
      run() {
        showView(id, index, name);
        refocus();
      },
    }));
    const file = { label: t("workspace.open_file"), icon: FolderOpen, run: () => openInPane(id) };
    openMenu({ anchor, label: t("workspace.choose"), groups: [choices, [file]], alignStart: true });
  }

  return (
    <div class="pane-bar">
      <Button
        local
        look="quiet"
        icon={ICONS[view]}
        title={view === "code" && path ? path : t("workspace.choose")}
        aria-haspopup="menu"
        onClick={(event) => chooseView(event.currentTarget)}
      >
        <span class="ellipsis pane-title">
          <bdi>{title}</bdi>
        </span>
        {hasUnsaved(id, files[view]) && <span class="unsaved-dot" role="img" aria-label={t("code.unsaved")} />}
        <ChevronDown />
      </Button>
      {view === "code" && <Button icon={FolderOpen} label={hintOf("workspace.open")} onClick={() => openInPane(id)} />}
      {view === "todo" && send && (
        <>
          <Button icon={ArrowDownToLine} label={hintOf("workspace.wait")} onClick={() => goToWait(id)} />
          <Button look="quiet" icon={SendHorizontal} title={KEYS.send} onClick={() => send()}>
            {t("workspace.todo.send")}
          </Button>
        </>
      )}
      {layoutOf(id).shares.length > 1 && (
        <Button
          local
          icon={X}
          label={t("workspace.close_pane")}
          onClick={() => {
            closePane(id, index);
            refocus();
          }}
        />
      )}
    </div>
  );
}

export function PaneFrame({ queue, ...props }: Props & { queue: ComponentChildren }) {
  const { session, pane, index } = props;
  const { focused, shares } = layoutOf(session.id);
  const inUse = focused === index;
  // Holds the focus until the view has loaded.
  const focusHolder = useRef<HTMLSpanElement>(null);
  const actions = () => registered.peek()[pane.id];
  const place = useMemo(() => placeOf(session.id, pane), [pane.id, pane.view]);
  const use = () => layoutOf(session.id).focused === index || change(session.id, { focused: index });

  function takeFreeFocus() {
    if (document.activeElement === focusHolder.current) actions()?.focus();
    else if (document.activeElement === document.body && focusHolder.current?.hasAttribute("data-home"))
      focusHolder.current.focus();
  }

  function register(offered: ViewActions | null) {
    registered.value = { ...registered.peek(), [pane.id]: offered };
    // Not in the middle of a render, where the view that leaves may still hold it.
    queueMicrotask(takeFreeFocus);
  }

  useLayoutEffect(takeFreeFocus);
  useLayoutEffect(() => {
    if (inUse) focusHolder.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [inUse]);

  function sendFromEditor(event: KeyboardEvent) {
    const send = actions()?.send;
    if (!send || event.defaultPrevented || !isPress(event, "$mod+Enter")) return;
    event.preventDefault();
    if (!event.repeat) send();
  }

  return (
    <section
      class="pane column"
      aria-label={t("workspace.pane", { number: index + 1, view: nameOf(pane.view) })}
      data-view={pane.view}
      data-in-use={inUse}
      style={{ flexGrow: shares[index] }}
      onFocusIn={use}
      onPointerDown={use}
      onKeyDown={sendFromEditor}
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only passes the focus on */}
      <span
        ref={focusHolder}
        class="focus-holder"
        tabIndex={-1}
        data-home={inUse || undefined}
        onFocus={() => actions()?.focus()}
      />
      {/* The queue takes notes also while its machine is out of reach. */}
      <OnMachine name={pane.view === "queue" ? null : session.machine}>
        <PaneBar {...props} />
        <div class="pane-body column">
          <PaneView key={pane.view} pane={pane} session={session} place={place} register={register} queue={queue} />
        </div>
      </OnMachine>
    </section>
  );
}
