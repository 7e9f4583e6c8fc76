import { Circle, CircleCheck, CircleMinus, CircleX, LoaderCircle, type LucideIcon } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { FinishStep } from "@/api.gen";
import { t } from "@/base";
import { Phrase, type Tone } from "@/ui";
import "./FinishSteps.css";

const LOOKS: Record<FinishStep["state"], [LucideIcon, Tone]> = {
  waiting: [Circle, "neutral"],
  running: [LoaderCircle, "working"],
  done: [CircleCheck, "good"],
  skipped: [CircleMinus, "neutral"],
  failed: [CircleX, "danger"],
};

function Output({ text }: { text: string }) {
  const box = useRef<HTMLPreElement>(null);
  // A command says last why it failed.
  useEffect(() => void box.current?.scrollTo(0, box.current.scrollHeight), [text]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to reach what scrolls
    <pre ref={box} class="finish-output" dir="ltr" role="log" aria-label={t("finish.output")} tabIndex={0}>
      {text}
    </pre>
  );
}

interface Props {
  steps: FinishStep[];
  /** What is to be committed. */
  files?: string;
  /** Of a verify command that has failed. */
  output?: string | null;
}

export function FinishSteps({ steps, files, output }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const current = steps.findIndex(({ state }) => state === "failed" || state === "running");
  useEffect(() => void list.current?.children[current]?.scrollIntoView({ block: "nearest" }), [current]);
  return (
    <ol ref={list} class="finish-steps" aria-label={t("finish.steps")}>
      {steps.map(({ name, state, message }) => {
        const [Icon, tone] = LOOKS[state];
        // A lone backtick is part of a name or a command.
        const isPhrase = name === "verify" && message.split("`").length % 2 === 1;
        return (
          <li key={name} data-tone={tone} data-state={state}>
            <Icon role="img" aria-hidden={false} aria-label={t(`finish.state.${state}`)} />
            <b>{t(`finish.step.${name}`)}</b>
            <div>
              <p class="prose" role={state === "failed" ? "alert" : undefined}>
                {isPhrase ? <Phrase text={message} /> : message}
              </p>
              {name === "commit" && state === "waiting" && files && (
                <p class="finish-files" dir="ltr" title={files}>
                  {files}
                </p>
              )}
            </div>
            {name === "verify" && output && <Output text={output} />}
          </li>
        );
      })}
    </ol>
  );
}
