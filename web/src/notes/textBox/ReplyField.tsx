import type { ComponentChildren } from "preact";
import { TextBox, type TextBoxProps } from "./TextBox";
import "./ReplyField.css";

/** A text box with its button beside it. */
export function ReplyField({ children, ...box }: TextBoxProps & { children: ComponentChildren }) {
  return (
    <div class="field reply">
      <div>
        <TextBox {...box} />
      </div>
      {children}
    </div>
  );
}
