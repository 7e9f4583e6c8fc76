import { ChevronsUpDown, Hand } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { Request } from "@/api.gen";
import { t } from "@/base";
import { Button, Card, Input, Markdown, SteadyButton, useCut } from "@/ui";
import { answerOf, isAnswering, writeAnswer } from "../answers";
import { decide, type RequestProps } from "./decide";
import { InTerminal } from "./InTerminal";
import "./PermissionCard.css";

// More than fit in the folded box, so that what is left out always counts as cut.
const FOLDED_LINES = 60;
// Controls and marks of direction could make a command read as another. Joiners belong to ordinary writing.
const INVISIBLE = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu;

const spelled = (mark: string) => `‹U+${mark.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;

function kindOf(line: string, index: number): string | undefined {
  if (index < 2 || line.startsWith("@@")) return "heading";
  return { "+": "added", "-": "removed" }[line.charAt(0)];
}

/** All that Allow would approve. */
function Detail({ request, whole }: { request: Request; whole: boolean }) {
  if (request.html) return <Markdown html={request.html} />;
  const lines = (request.detail || request.subject).split("\n").slice(0, whole ? undefined : FOLDED_LINES);
  return (
    <pre class="code" dir="ltr">
      {lines.map((line, index) => (
        <span key={index} class={request.format === "diff" ? kindOf(line, index) : undefined}>
          {`${line.replace(INVISIBLE, spelled)}\n`}
        </span>
      ))}
    </pre>
  );
}

export function PermissionCard(props: RequestProps) {
  const { session, request, place } = props;
  const box = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState(false);
  const cut = useCut(box) && !whole;
  const { text } = answerOf(session);
  const title = t(request.html ? "request.plan" : "request.title", { agent: session.agent_name, tool: request.tool });
  const deny = () => decide(props, { allow: false, message: text.trim() }, "request.denied");
  const allow = () => decide(props, { allow: true }, "request.allowed", text);
  const shared = { place: `${place} ${whole}`, disabled: isAnswering(session) };

  function unfold() {
    setWhole(true);
    box.current?.focus({ preventScroll: true });
  }

  const showAll = cut && (
    <Button icon={ChevronsUpDown} local onClick={unfold}>
      {t(request.answerable ? "request.read_all" : "text.more")}
    </Button>
  );
  return (
    <Card tone="attention" icon={Hand} title={title} actions={!request.answerable && showAll}>
      <div ref={box} class="fold request-detail" data-whole={whole} data-cut={cut} tabIndex={-1}>
        <Detail request={request} whole={whole} />
      </div>
      {request.answerable ? (
        <div class="answer-bar">
          <Input
            dir="auto"
            aria-label={t("request.message")}
            placeholder={t("request.message")}
            value={text}
            onChange={(typed) => writeAnswer(session, { text: typed })}
            onKeyDown={(event) => event.key === "Enter" && text.trim() && deny()}
          />
          <SteadyButton {...shared} onPress={deny}>
            {t("request.deny")}
          </SteadyButton>
          {showAll || (
            <SteadyButton {...shared} look="primary" onPress={allow}>
              {t("request.allow")}
            </SteadyButton>
          )}
        </div>
      ) : (
        <InTerminal session={session} />
      )}
    </Card>
  );
}
