import { useLayoutEffect } from "preact/hooks";
import type { Note } from "@/api.gen";
import { KEYS, t } from "@/base";
import { Button, Shortcut } from "@/ui";
import { cancelEdit, edit, saveEdit } from "../editing";
import { homeOf } from "../state";
import { TextBox } from "../textBox/TextBox";
import "./NoteEditor.css";

const EDITOR = "note-editor";

function cancelOnEscape(event: KeyboardEvent): void {
  if (event.key !== "Escape") return;
  // Or the same press would go on to hide the window.
  event.preventDefault();
  cancelEdit();
}

export function NoteEditor({ note }: { note: Note }) {
  const current = edit.value;
  useLayoutEffect(() => {
    if (current?.takesFocus) document.getElementById(EDITOR)?.focus();
  }, []);
  if (!current) return null;
  const text = current.text.value;
  return (
    <div class="field note-editor">
      <TextBox
        id={EDITOR}
        label={t("editor.label")}
        value={text}
        uploads={current.uploads}
        machine={homeOf(note)}
        theirs={note.machine ? current.note.text : undefined}
        onChange={(typed) => current.write(typed)}
        onAppend={(line) => current.write(`${current.text.value}\n${line}`)}
        onSubmit={saveEdit}
        onKey={cancelOnEscape}
      />
      <div class="field-bar">
        {note.session && <span class="field-hint hint">{t("editor.held")}</span>}
        <Button look="quiet" local onClick={cancelEdit}>
          {t("editor.cancel")}
          <Shortcut keys={KEYS.escape} />
        </Button>
        <Button disabled={!text.trim() && !current.uploads.busy.value} onClick={saveEdit}>
          {t("editor.save")}
          <Shortcut keys={KEYS.enter} />
        </Button>
      </div>
    </div>
  );
}
