/** What to watch for in a device's replies. All are plain text. */
export interface Cues {
  readonly prompts: readonly string[];
  /** Each answer is sent as it is, so it ends in a newline if it needs one. */
  readonly responses: readonly { readonly question: string; readonly answer: string }[];
}

/** Some commands, and how to judge the reply to each. */
export interface Exchange extends Cues {
  readonly lines: readonly string[];
  /** In place of lines, if they may depend on what earlier exchanges save. The variables are JSON. */
  readonly template?: { readonly source: string; readonly name: string; readonly variables: string };
  readonly warnings: readonly string[];
  readonly errors: readonly string[];
  readonly criticals: readonly string[];
  /** How often, and how far apart, a line that gets a warning is sent in all. */
  readonly tries: number;
  readonly pauseSeconds: number;
  /** The runtime property that takes its replies. */
  readonly saveTo?: string;
}

/** One SSH session with a device. Nothing in here may reach an event or a log unmasked. */
export interface Dialogue {
  /** Tried in turn. One without a host key is trusted on this first use. */
  readonly devices: readonly { readonly address: string; readonly hostKey?: string }[];
  readonly port: number;
  readonly user: string;
  readonly password?: string;
  readonly key?: string;
  /** Each line is a command of its own, and there is no shell. */
  readonly isSmart: boolean;
  readonly welcome: Cues;
  readonly exchanges: readonly Exchange[];
  readonly exitCommand: string;
}

export type Marker = "warning" | "error" | "critical";

/**
 * - `unready`: no first prompt came, so no command was sent.
 * - `closed`: the device ended the session before the line was sent.
 * - `unrendered`: the exchange's template has a fault.
 * - `silent`, `broken`, `flooded`: the line was sent, and then time ran out, the connection broke or too much came back.
 */
export type Ending = "finished" | Marker | "unready" | "closed" | "unrendered" | "silent" | "broken" | "flooded";

/** How a session went, once a device had accepted the login. */
export interface Minutes {
  readonly address: string;
  readonly hostKey: string;
  readonly ending: Ending;
  /** Where it ended, each from 0. */
  readonly exchange: number;
  readonly line: number;
  readonly fault?: string;
  /** The `saveTo` and replies of each exchange that was completed. */
  readonly saved: readonly (readonly [string, string])[];
  /** The last TAIL_BYTES characters that the device printed. */
  readonly tail: string;
}

export function linesOf(commands: string): string[] {
  const lines = commands.split("\n").map((line) => line.trim());
  return lines.filter(Boolean);
}
