// A note that cites a file and its lines.
import type { EditorState } from "@codemirror/state";
import { useMemo, useState } from "preact/hooks";
import { keep, recall, showToast, t } from "@/base";
import { newNoteId, notesApi } from "@/notes/api";
import { PLAIN } from "@/notes/conditions/conditions";
import { type Citation, cite, quoted } from "@/review/citation";
import { FormDialog, openDialog, useTask } from "@/ui";
import "./selectionNote.css";

/** Words that were left in a closed dialog are there again for the same lines. */
const keyOf = (source: string) => `code-note-${source}`;

/** The cursor's line when nothing is selected. A selection that ends where a line starts leaves that line out. */
export function selectedLines({ doc, selection: { main } }: EditorState): [first: number, last: number] {
  return [doc.lineAt(main.from).number, doc.lineAt(main.empty ? main.to : main.to - 1).number];
}

function SelectionNote({ session, source, lines }: Citation & { session: string }) {
  const [words, setWords] = useState(() => recall<string>(keyOf(source)) ?? "");
  const id = useMemo(newNoteId, []);
  const task = useTask();
  const quote = quoted(lines);
  const park = () =>
    task.finish(async () => {
      const text = `${words.trim()}\n\n${cite({ source, lines })}`;
      await notesApi.add({ id, text, session, command: false, send: false, conditions: PLAIN });
      keep(keyOf(source), null);

      showToast({ text: t("code.parked") });
    });
  return (
    <FormDialog
      title={t("code.note")}
      task={task}
      progress={t("code.parking")}
      action={t("code.park")}
      disabled={!words.trim()}
      onSubmit={park}
    >
      <figure class="code-quote">
        <figcaption>{source}</figcaption>
        <pre>{quote}</pre>
      </figure>
      <textarea
        class="input code-words"
        rows={3}
        dir="auto"
        data-autofocus
        aria-label={t("code.note_words")}
        placeholder={t("code.note_words")}
        value={words}
        onInput={({ currentTarget: { value } }) => {
          setWords(value);
          keep(keyOf(source), value || null);
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey) return;
          event.preventDefault();
          if (words.trim()) park();
        }}
      />
    </FormDialog>
  );
}

export function noteAbout(session: string, citation: Citation): void {
  openDialog(<SelectionNote key={citation.source} session={session} {...citation} />);
}
