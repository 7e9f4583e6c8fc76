import type { Note } from "@/api.gen";
import { folderName, t, type Where } from "@/base";
import { TextBox } from "@/notes/textBox/TextBox";
import type { Uploads } from "@/notes/textBox/uploads";
import { Button, Field } from "@/ui";
import type { FirstNote } from "./firstNotes";

interface Props {
  /** From the ideabox, in place of a typed one. */
  idea?: Note;
  text: string;
  uploads: Uploads;
  machine: Where;
  /** Those that wait in other folders. */
  others: FirstNote[];
  onChange: (text: string) => void;
  onAppend: (line: string) => void;
  onOpen: (other: FirstNote) => void;
  onSubmit: () => void;
}

export function FirstNoteField({ idea, text, others, onOpen, ...box }: Props) {
  return (
    <Field id="launch-note" label={t("launch.note")}>
      {idea ? (
        <blockquote class="form-quote prose" dir="auto">
          <div class="clamped">{idea.text}</div>
        </blockquote>
      ) : (
        <div class="field">
          <TextBox
            id="launch-note"
            label={t("launch.note")}
            placeholder={t("launch.optional")}
            rows={2}
            value={text}
            {...box}
          />
        </div>
      )}
      <p>{t("launch.note_help")}</p>
      {!idea && others.length > 0 && (
        <p class="kept-notes">
          {t("launch.kept_for")}
          {others.map((other) => (
            <Button key={other.id} look="quiet" title={other.text} local onClick={() => onOpen(other)}>
              <bdi class="ellipsis">{folderName(other.path) || t("launch.kept_nowhere")}</bdi>
            </Button>
          ))}
        </p>
      )}
    </Field>
  );
}
