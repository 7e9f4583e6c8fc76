import { MessageSquare, ShieldCheck } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Note } from "@/api.gen";
import { plural, t } from "@/base";
import { lookOfNote, statusWords } from "@/notes/outcome";
import { firstLine } from "@/notes/words";
import { commentsOf } from "../comments/comments";
import type { Tour } from "./tour";
import "./TourList.css";

const isPassed = (note: Note) => note.verdict === "passed" && lookOfNote(note).tone === "good";

/** Where shapes stand alone, only a pass is green. */
function lookInList(note: Note): ReturnType<typeof lookOfNote> {
  const look = lookOfNote(note);
  if (isPassed(note)) return { ...look, icon: ShieldCheck };
  return look.tone === "good" ? { ...look, tone: "neutral" } : look;
}

/** A list beside the review, or in a narrow window a row of shapes above it. */
export function TourList({ tour }: { tour: Tour }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [tour.current.value]);
  const stop = Math.min(tour.index, tour.notes.value.length - 1);

  return (
    <ol class="tour-list" aria-label={t("tour.list")} ref={list}>
      {tour.notes.value.map((note, index) => {
        const { icon: Icon, tone } = lookInList(note);
        const comments = commentsOf(note.id).written.length;
        const status = isPassed(note) ? t("verdict.passed") : statusWords(note);
        const name = [firstLine(note.text), note.session_label, status, tour.isSettled(note) && t("tour.reviewed")];
        return (
          <li key={note.id}>
            <button
              type="button"
              data-tone={tone}
              data-open={!tour.isSettled(note)}
              aria-current={index === tour.index ? "step" : undefined}
              title={name.filter(Boolean).join(" · ")}
              tabIndex={index === stop ? 0 : -1}
              onClick={() => {
                tour.current.value = note.id;
              }}
            >
              <Icon />
              <bdi class="ellipsis tour-text">{firstLine(note.text)}</bdi>
              {comments > 0 && <MessageSquare role="img" aria-label={plural("comments.unsent", comments)} />}
              <span class="facts">
                <bdi class="ellipsis">{note.session_label}</bdi>
                <span>{status}</span>
              </span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
