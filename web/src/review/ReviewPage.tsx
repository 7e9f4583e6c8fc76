import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { memoryLoaded, showPage, t } from "@/base";
import { type ReviewWish, reviewedNote, reviewWish } from "@/notes/results/reviewing";
import { Button, Notice, Shortcut } from "@/ui";
import { keyOf, useKeys } from "./keys";
import { NoteReview } from "./NoteReview";
import { ReviewFrame } from "./ReviewFrame";
import { TourEnd } from "./tour/TourEnd";
import { TourList } from "./tour/TourList";
import { type Kind, kindOf, type Tour } from "./tour/tour";
import { useTour } from "./tour/useTour";

const TONES: Record<Kind, string | undefined> = {
  passed: "good",
  failed: "danger",
  unfinished: "attention",
  unverified: undefined,
};

function Summary({ tour }: { tour: Tour }) {
  const kinds = tour.notes.value.map(kindOf);
  return (
    <>
      {(Object.keys(TONES) as Kind[]).map((kind) => {
        const count = kinds.filter((each) => each === kind).length;
        return (
          count > 0 && (
            <span key={kind} class="fact" data-tone={TONES[kind]}>
              {t(`tour.${kind}`, { count })}
            </span>
          )
        );
      })}
    </>
  );
}

function Steps({ tour }: { tour: Tour }) {
  const [index, count] = [tour.index, tour.notes.value.length];
  useKeys({ previous: () => tour.step(-1), next: () => tour.step(1) });
  return (
    <>
      <p class="hint" role="status">
        {index < count && t("tour.place", { number: index + 1, count })}
      </p>
      <Button
        local
        look="quiet"
        icon={ChevronLeft}
        title={t("tour.previous")}
        disabled={index === 0}
        onClick={() => tour.step(-1)}
      >
        <Shortcut keys={keyOf("previous")} />
      </Button>
      <Button
        local
        look="quiet"
        icon={ChevronRight}
        title={t("tour.next")}
        disabled={index === count}
        onClick={() => tour.step(1)}
      >
        <Shortcut keys={keyOf("next")} />
      </Button>
    </>
  );
}

function Sitting({ wish }: { wish: ReviewWish }) {
  const { tour, error, parts } = useTour(wish);
  const notes = tour?.notes.value ?? [];
  const note = tour && notes[tour.index];
  const isList = tour !== undefined && notes.length > (wish.note ? 1 : 0);
  const leave = () => showPage(wish.from);

  useLayoutEffect(() => {
    if (tour) reviewedNote.value = note?.id ?? null;
  }, [tour, note?.id]);

  return (
    <ReviewFrame
      title={t(wish.note ? "review.title" : "tour.title")}
      facts={isList && <Summary tour={tour} />}
      actions={isList && <Steps tour={tour} />}
      leave={leave}
    >
      {tour && notes.length > 1 && <TourList tour={tour} />}
      {error && <Notice tone="danger" role="alert" title={error} />}
      {tour && note && <NoteReview key={note.id} tour={tour} note={note} onNext={isList ? () => tour.goOn() : leave} />}
      {tour && !note && <TourEnd tour={tour} parts={parts} leave={leave} />}
    </ReviewFrame>
  );
}

/** One result after the other: from the note that was asked for, or from the oldest that is unread. */
export function ReviewPage() {
  const wish = reviewWish.value;
  const key = useMemo(() => ({}), [wish]);
  // The kept comments decide which notes are in it.
  return memoryLoaded.value ? <Sitting key={key} wish={wish} /> : null;
}
