import { stripVTControlCharacters } from "node:util";
import type { Cues, Exchange, Marker } from "../../shared/hosts/dialogue.ts";

/** How much of an unfinished line is searched, so that an endless one takes linear time. */
const WINDOW = 2048;

/** Gathers the reply to one command from the pieces that it arrives in, and answers the questions in it. */
export class Screen {
  private settled = "";
  private unfinished = "";

  constructor(
    private readonly cues: Cues,
    private readonly send: (answer: string) => void,
    /** A device may echo it letter by letter, and a prompt string in it is no prompt. */
    private readonly command = "",
  ) {}

  /** Says whether the device now shows a prompt. */
  take(piece: string): boolean {
    for (const [text] of piece.matchAll(/[\b\n]|[^\b\n]{1,1024}/g)) {
      if (text === "\b") this.unfinished = this.unfinished.slice(0, -1);
      else if (text === "\n") this.settle(this.unfinished.length, "\n");
      else this.write(text);
    }
    const isEcho = this.settled === "" && this.command.startsWith(readable(this.unfinished));
    return !isEcho && this.cues.prompts.some((prompt) => this.unfinished.includes(prompt));
  }

  /** The prompt's line is no part of a reply. */
  text({ atPrompt }: { readonly atPrompt: boolean }): string {
    // Bash ends the code that switches off its paste mode with a carriage return.
    return stripVTControlCharacters(this.settled + (atPrompt ? "" : this.unfinished)).replace(/\r\n\r(?!\n)/g, "\r\n");
  }

  private write(text: string): void {
    this.unfinished += text;
    for (let asked = this.firstQuestion(); asked; asked = this.firstQuestion()) {
      this.send(asked.answer);
      this.settle(this.unfinished.indexOf(asked.question) + asked.question.length);
    }
    if (this.unfinished.length > 2 * WINDOW) this.settle(this.unfinished.length - WINDOW);
  }

  private firstQuestion(): Cues["responses"][number] | undefined {
    return this.cues.responses.find(({ question }) => this.unfinished.includes(question));
  }

  private settle(length: number, end = ""): void {
    this.settled += this.unfinished.slice(0, length) + end;
    this.unfinished = this.unfinished.slice(length);
  }
}

/** If the reply does not begin with the command, its first line is taken for a mangled echo. */
export function withoutEcho(reply: string, command: string): string {
  const start = reply.trimStart();
  return start.startsWith(command) ? start.slice(command.length) : reply.slice(Math.max(0, reply.indexOf("\n")));
}

export function markerIn(reply: string, { warnings, errors, criticals }: Exchange): Marker | undefined {
  const startsLine = (marker: string): boolean =>
    reply.startsWith(marker) || reply.includes(`\n${marker}`) || reply.includes(`\r${marker}`);
  if (warnings.some(startsLine)) return "warning";
  if (errors.some(startsLine)) return "error";
  return criticals.some(startsLine) ? "critical" : undefined;
}

function readable(text: string): string {
  return stripVTControlCharacters(text).trim();
}
