import { ChevronDown } from "lucide-preact";
import type { ComponentChildren, InputHTMLAttributes, SelectHTMLAttributes } from "preact";
import "./fields.css";

export function Field({ id, label, children }: { id: string; label: string; children: ComponentChildren }) {
  return (
    <div class="form-field">
      <label for={id}>{label}</label>
      <div>{children}</div>
    </div>
  );
}

export function FieldError({ children }: { children: ComponentChildren }) {
  if (!children) return null;
  return (
    <p class="field-error prose" role="alert">
      {children}
    </p>
  );
}

interface InputProps extends Omit<InputHTMLAttributes<HTMLInputElement>, "onChange"> {
  onChange: (text: string) => void;
}

export function Input({ onChange, ...rest }: InputProps) {
  return <input class="input" onInput={(event) => onChange(event.currentTarget.value)} {...rest} />;
}

/** For a path, a command or a time, which the browser must not correct. */
export function CodeInput(props: InputProps) {
  return <Input autocomplete="off" autocapitalize="off" spellcheck={false} {...props} />;
}

interface SelectProps extends Omit<SelectHTMLAttributes<HTMLSelectElement>, "onChange"> {
  value: string;
  /** They come before the children. */
  options: [value: string, label: string][];
  onChange: (value: string) => void;
  /** The dialog opens with the focus here. */
  focus?: boolean;
}

export function Select({ options, onChange, focus, children, ...rest }: SelectProps) {
  return (
    <span class="select">
      <select
        class="input"
        data-autofocus={focus || undefined}
        onChange={(event) => onChange(event.currentTarget.value)}
        {...rest}
      >
        {options.map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
        {children}
      </select>
      <ChevronDown />
    </span>
  );
}

interface SwitchProps extends Pick<InputHTMLAttributes<HTMLInputElement>, "id" | "disabled" | "aria-describedby"> {
  on: boolean;
  onChange: (on: boolean) => void;
}

/** It moves only when `on` does, and so never shows what the backend has not taken. */
export function Switch({ on, onChange, ...rest }: SwitchProps) {
  function flip(box: HTMLInputElement) {
    box.checked = on;
    onChange(!on);
  }

  return (
    <input
      type="checkbox"
      role="switch"
      class="switch"
      checked={on}
      aria-checked={on}
      onChange={(event) => flip(event.currentTarget)}
      {...rest}
    />
  );
}

interface CheckboxProps {
  on: boolean;
  onChange: (on: boolean) => void;
  children: ComponentChildren;
}

export function Checkbox({ on, onChange, children }: CheckboxProps) {
  return (
    <label class="check">
      <input type="checkbox" checked={on} onChange={() => onChange(!on)} />
      {children}
    </label>
  );
}
