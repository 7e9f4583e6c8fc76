import { Info, SendHorizontal } from "lucide-preact";
import type { Note, Session } from "@/api.gen";
import { attempt, canReach, isAway, type Key, settings, t } from "@/base";
import { toggleSend } from "@/notes/actions";
import { isLocked } from "@/notes/state";
import { Button, Phrase, Switch } from "@/ui";
import { deliveryApi } from "./api";
import { nextNote, offerFor } from "./holds";
import "./Footer.css";

function AutoSwitch({ session }: { session: Session }) {
  // A remote has a cap of its own, which is not known here.
  const cap = session.machine ? undefined : settings.value.max_auto_advance;
  const isCapped = typeof cap === "number";
  const numbers = { used: session.auto_used, max: Number(cap) };
  const count = isCapped ? "auto.used" : "auto.sent";
  return (
    <div
      class="auto"
      title={
        session.machine
          ? t("machines.auto_hint", { name: session.machine })
          : t(isCapped ? "auto.hint" : "auto.hint_uncapped", numbers)
      }
    >
      <label>
        <Switch
          on={session.auto}
          aria-describedby="auto-count"
          disabled={!canReach(session.machine)}
          onChange={(on) => attempt(deliveryApi.setAuto(session.id, on))}
        />
        {t("auto.label")}
      </label>
      <span id="auto-count" class="ellipsis hint">
        {t(session.auto ? count : "auto.off", numbers)}
      </span>
    </div>
  );
}

function SendNext({ note }: { note?: Note }) {
  if (note?.status === "armed") return <Button onClick={() => toggleSend(note)}>{t("send.cancel")}</Button>;
  const label = note && offerFor(note).send;
  return (
    <Button look="primary" icon={SendHorizontal} disabled={!note} onClick={() => note && toggleSend(note)}>
      {t(!label || label === "send.now" ? "send.next" : label)}
    </Button>
  );
}

/** What the user should know about the way notes reach this agent. */
function caveat(session: Session): Key | null {
  if (session.route === "inbox") return "caveat.inbox";
  if (session.route === "stop_reply") return "caveat.stop_reply";
  return session.hooked ? null : "caveat.no_hooks";
}

export function Footer({ session, notes }: { session: Session; notes: Note[] }) {
  const key = caveat(session);
  return (
    <footer class="footer">
      {key && (
        <p class="caveat hint">
          <Info />
          <span>
            <Phrase text={t(key)} />
          </span>
        </p>
      )}
      <div class="footer-bar">
        <AutoSwitch session={session} />
        <SendNext note={nextNote(isAway(session.machine) ? notes.filter((note) => !isLocked(note)) : notes)} />
      </div>
    </footer>
  );
}
