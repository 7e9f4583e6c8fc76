// Every file with unsaved edits, and the way back to it.

import { Copy, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { copyText, machineOf, onMachine, t } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { sessionsOn } from "@/sessions/state";
import { Button, closeDialog, Dialog, openDialog } from "@/ui";
import { showFile } from "../actions";
import { workspaceApi } from "../api";
import { change, layoutOf } from "../state";
import { type UnsavedFile, unsavedFiles } from "../unsavedFiles";
import { listedBuffer } from "./buffer";
import "./UnsavedDialog.css";

/** Its own session may be gone, or have moved to another checkout. */
async function sessionWith({ address: { session, path }, file }: UnsavedFile): Promise<string | undefined> {
  const ids = sessionsOn(machineOf(session))
    .filter(({ report }) => report === null)
    .map(({ id }) => id);
  for (const id of ids.includes(session) ? new Set([session, ...ids]) : ids) {
    const found = await workspaceApi.read({ session: id, path }).catch(() => null);
    if (found?.id === file.id) return id;
  }
  return undefined;
}

function Row({ entry }: { entry: UnsavedFile }) {
  const [stranded, setStranded] = useState(false);
  const place = onMachine(machineOf(entry.address.session), entry.file.place);
  const nameAt = place.lastIndexOf("/") + 1;

  async function open() {
    const session = await sessionWith(entry);
    if (!session) return setStranded(true);
    closeDialog();
    change(session, { open: true });
    goToTab(session);
    showFile(session, layoutOf(session).focused, entry.address.path);
  }
  const copy = () => copyText(listedBuffer(entry).doc.toString());
  function discard() {
    // Undo is out of reach behind a dialog.
    closeDialog();
    listedBuffer(entry).discard();
  }

  return (
    <li>
      <div title={place}>
        <bdi class="ellipsis">{place.slice(nameAt)}</bdi>
        <span class="ellipsis pane-title hint">
          <bdi>{place.slice(0, nameAt - 1)}</bdi>
        </span>
      </div>
      <Button local icon={Copy} label={t("note.copy")} onClick={copy} />
      <Button local icon={Undo2} label={t("code.discard")} onClick={discard} />
      <Button data-autofocus onClick={open}>
        {t("unsaved.open")}
      </Button>
      {stranded && <p role="alert">{t("unsaved.no_session")}</p>}
    </li>
  );
}

function UnsavedDialog() {
  return (
    <Dialog label={t("unsaved.title")}>
      <ul class="unsaved-list">
        {unsavedFiles.value.map((entry) => (
          <Row key={entry.file.id} entry={entry} />
        ))}
      </ul>
    </Dialog>
  );
}

export const showUnsaved = (): void => openDialog(<UnsavedDialog />);
