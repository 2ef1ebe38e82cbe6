// The small parts that many pages share.
import type { ComponentChildren, ComponentProps } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { attempt, toast } from "./messages";
import { initial } from "./words";

export interface Parent {
  children?: ComponentChildren;
}

/** `classes("card", { red: true })`. */
export function classes(always: string, when: Record<string, unknown>): string {
  return [always, ...Object.keys(when).filter((name) => when[name])].join(" ");
}

interface ButtonProps extends Parent {
  onClick: () => void;
  look?: string;
  /** It stays focusable, so a keyboard keeps its place from one turn to the next. */
  off?: boolean;
  why?: string;
  pressed?: boolean;
  hinted?: boolean;
  label?: string;
}

export function Button({ onClick, children, look, off, why, pressed, hinted, label }: ButtonProps) {
  return (
    <button
      type="button"
      class={classes(`button ${look ?? ""}`, { hinted })}
      aria-disabled={off || undefined}
      aria-pressed={pressed}
      aria-label={label}
      title={why ?? label}
      onClick={() => (off ? why && toast(why) : onClick())}
    >
      {children}
    </button>
  );
}

/** Whether some work is under way, and a way to start it that does nothing while it is. */
export function useBusy(): [boolean, (work: () => Promise<unknown>) => Promise<void>] {
  const [isBusy, setBusy] = useState(false);
  const running = useRef(false);
  const run = async (work: () => Promise<unknown>) => {
    if (running.current) return;
    setBusy((running.current = true));
    await work().finally(() => setBusy((running.current = false)));
  };
  return [isBusy, run];
}

export function Form(props: Parent & { onSubmit: () => void; class?: string }) {
  const onSubmit = (event: Event) => {
    event.preventDefault();
    props.onSubmit();
  };
  return (
    <form class={props.class} onSubmit={onSubmit}>
      {props.children}
    </form>
  );
}

interface FieldProps {
  label: string;
  value: string;
  set: (value: string) => void;
  /** Shows the label to screen readers only. */
  bare?: boolean;
}

function Labelled({ label, bare, children }: FieldProps & Parent) {
  return (
    <label class="field">
      <span class={bare ? "unseen" : undefined}>{label}</span>
      {children}
    </label>
  );
}

export function Input(props: FieldProps & { with?: ComponentProps<"input"> }) {
  return (
    <Labelled {...props}>
      <input
        autocomplete="off"
        dir="auto"
        {...props.with}
        value={props.value}
        onInput={(event) => props.set(event.currentTarget.value)}
      />
    </Labelled>
  );
}

export function Select(props: FieldProps & { choices: [value: string, text: string][] }) {
  return (
    <Labelled {...props}>
      <select
        aria-label={props.label}
        value={props.value}
        onChange={(event) => props.set(event.currentTarget.value)}
      >
        {props.choices.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </Labelled>
  );
}

export function Tick(props: { label: string; checked: boolean; set: (checked: boolean) => void }) {
  return (
    <label class="tick">
      <input type="checkbox" checked={props.checked} onChange={() => props.set(!props.checked)} />
      {props.label}
    </label>
  );
}

export function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  const row = useRef<HTMLDivElement>(null);
  const select = () => row.current?.querySelector("input")?.select();
  const copy = async () => {
    select();
    // A page that came over plain http from another machine has only the older way.
    if (isSecureContext) await navigator.clipboard.writeText(text);
    else if (!document.execCommand("copy")) throw new Error("Copy the selected text yourself.");
    setCopied(text);
    setTimeout(() => setCopied(""), 2000);
  };
  return (
    <div class="row end" ref={row}>
      <Input label={label} value={text} set={() => {}} with={{ readOnly: true, onFocus: select }} />
      <Button onClick={() => attempt(copy)}>{copied === text ? "Copied" : "Copy"}</Button>
    </div>
  );
}

export function Dialog(props: Parent & { title: string; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog aria-label={props.title} ref={dialog} onClose={props.onClose}>
      <h2>{props.title}</h2>
      {props.children}
      {/* Closing it natively gives the focus back to whatever opened it. */}
      <button class="close" aria-label="Close" onClick={() => dialog.current?.close()}>
        ×
      </button>
    </dialog>
  );
}

export function Avatar({ name, seat }: { name: string; seat: number }) {
  return (
    <span class={`avatar seat-${seat}`} aria-hidden="true">
      {initial(name)}
    </span>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const ICONS = { menu: "M4 6h16M4 12h16M4 18h16", chat: "M4 5h16v11H10l-4 4v-4H4z" };

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

/** A browser would end a line between a sign and its dollars, and a loss would read as a gain. */
export function Amounts({ text = "" }: { text?: string }) {
  const parts = text.split(/([+−]\$[\d,.]+)/);
  return <>{parts.map((part, at) => (at % 2 ? <span class="amount">{part}</span> : part))}</>;
}
