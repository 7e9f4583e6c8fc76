import { api } from "../api";
import type { Note } from "../api.gen";
import { t } from "../catalog";
import { finishNote } from "../state/actions";
import { attempt } from "../state/toasts";
import { Button } from "../ui/Button";

/** thenq never repeats a note by itself, so the user decides about one that may not have been carried out. */
export function Doubt({ note, canSend }: { note: Note; canSend: boolean }) {
  if (note.status !== "unconfirmed" && note.status !== "cut_short") return null;
  const missing = note.status === "cut_short" && note.missing;
  return (
    <div class="note-doubt">
      <p>{t(missing ? "doubt.missing" : note.in_box ? "doubt.in_box" : `doubt.${note.status}`)}</p>
      {missing && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
        <section class="check-output" aria-label={t("doubt.missing")} tabIndex={0} dir="auto">
          {missing}
        </section>
      )}
      <div>
        {canSend && <Button onClick={() => attempt(api.resend(note.id))}>{t("doubt.resend")}</Button>}
        <Button onClick={() => finishNote(note)}>{t("doubt.close")}</Button>
      </div>
    </div>
  );
}
