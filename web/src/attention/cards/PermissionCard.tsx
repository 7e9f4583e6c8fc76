import { ChevronsUpDown, Hand } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { t } from "@/base";
import { Button, Card, Input, SteadyButton, useCut } from "@/ui";
import { answerOf, isAnswering, writeAnswer } from "../answers";
import { Detail } from "./Detail";
import { decide, type RequestProps } from "./decide";
import { InTerminal } from "./InTerminal";
import "./PermissionCard.css";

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
