import type { JSX } from "preact";
import { isRunning } from "./model.ts";

const MARKS = { good: "✓", bad: "✕", warn: "↺", busy: "◐", idle: "○" };
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export type Tone = keyof typeof MARKS;

export function toneOf(status: string): Tone {
  if (isRunning(status)) return "busy";
  if (status.endsWith("_FAILED")) return "bad";
  if (status.startsWith("ROLLBACK")) return "warn";
  return /^(INIT|DELETE|SUSPEND)/.test(status) ? "idle" : "good";
}

export function statusWords(status: string): string {
  return status === "INIT_COMPLETE" ? "Waiting" : status.charAt(0) + status.slice(1).toLowerCase().replaceAll("_", " ");
}

/** Each tone has its own shape, so that colour is never the only sign. */
export function Mark({ status }: { readonly status: string }): JSX.Element {
  return (
    <span class="mark" aria-hidden="true">
      {MARKS[toneOf(status)]}
    </span>
  );
}

export function Status({ status }: { readonly status: string }): JSX.Element {
  return (
    <span class={`status ${toneOf(status)}`}>
      <Mark status={status} />
      {statusWords(status)}
    </span>
  );
}

export function Time({ at }: { readonly at: string }): JSX.Element {
  return <time dateTime={at}>{TIME.format(new Date(at))}</time>;
}

export function Problem({ message }: { readonly message?: string }): JSX.Element | null {
  if (!message) return null;
  return (
    <p class="notice bad" role="alert">
      {message}
    </p>
  );
}
