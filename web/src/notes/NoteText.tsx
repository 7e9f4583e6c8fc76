import type { Note } from "@/api.gen";
import { ClampedText } from "@/ui";
import { imagesIn, withoutImages } from "./textBox/attachments";
import { Thumbnails } from "./textBox/Thumbnails";
import "./NoteText.css";

/** A note's words, with its images as pictures in place of their paths. */
export function NoteText({ note }: { note: Note }) {
  const images = note.command ? [] : imagesIn(note.text);
  const words = images.length > 0 ? withoutImages(note.text, images).trim() : note.text;
  return (
    <div class="note-content">
      {words && <ClampedText class={note.command ? "note-text command" : "note-text"} text={words} />}
      <Thumbnails paths={images} />
    </div>
  );
}
