import { setTimeout as pause } from "node:timers/promises";
import type { Client, ClientChannel } from "ssh2";
import type { Dialogue, Ending, Exchange, Minutes } from "../../shared/hosts/dialogue.ts";
import { TAIL_BYTES } from "../../shared/hosts/programs.ts";
import { LIMITS } from "../../shared/limits.ts";
import { markerIn, Screen, withoutEcho } from "./terminal-screen.ts";
import { renderLines } from "./terminal-template.ts";

const WELCOME_MS = 30_000;
const FAREWELL_MS = 5000;
/** Each leaves one level of configuration. */
const MOST_EXITS = 10;
/** A device wraps at the width that it is told, which would mangle the echo of a long command. */
const PTY = { term: "vt100", cols: 511, rows: 24 };

/** A channel, and what it has printed that nobody has read yet. */
interface Wire {
  readonly channel: ClientChannel;
  unread: string;
  isClosed: boolean;
}

/** One dialogue over a connection that is logged in. The connection may break at any time, and `minutes` still holds. */
export class Session {
  /** What the ending is if nothing more happens. Undefined while a command awaits its reply. */
  private ending: Ending | undefined = "unready";
  private place = { exchange: 0, line: 0 };
  private isLeaving = false;
  private fault: string | undefined;
  private readonly saved: [string, string][] = [];
  private tail = "";
  private bytes = 0;
  private wake = (): void => {};

  constructor(
    private readonly client: Client,
    private readonly dialogue: Dialogue,
    /** Aborted when the connection has ended. */
    private readonly ended: AbortSignal,
  ) {}

  minutes(ifCutShort: Ending): Omit<Minutes, "address" | "hostKey"> {
    const { place, fault, saved } = this;
    // Some devices answer their exit command by dropping the connection.
    const ending = this.ending ?? (ifCutShort === "broken" && this.isLeaving ? "finished" : ifCutShort);
    return { ending, ...place, fault, saved, tail: this.tail };
  }

  async hold(): Promise<void> {
    const { isSmart, exchanges, exitCommand } = this.dialogue;
    const shell = isSmart ? undefined : await this.within(WELCOME_MS, this.openShell());
    if (!isSmart && !shell) return;
    for (const [index, exchange] of exchanges.entries()) {
      const lines = this.linesOf(exchange);
      if (!lines) return;
      const replies: string[] = [];
      for (const [line, command] of lines.entries()) {
        this.place = { exchange: index, line };
        this.isLeaving = command === exitCommand && index === exchanges.length - 1 && line === lines.length - 1;
        const reply = await this.insist(shell, command, exchange);
        if (reply === undefined) return;
        replies.push(reply);
      }
      if (exchange.saveTo && lines.length > 0) this.saved.push([exchange.saveTo, replies.join("\n").trim()]);
    }
    this.ending = "finished";
    if (shell) await this.within(FAREWELL_MS, this.leave(shell));
  }

  private linesOf({ lines, template }: Exchange): readonly string[] | undefined {
    try {
      return template ? renderLines(template, this.saved) : lines;
    } catch (error) {
      this.ending = "unrendered";
      this.fault = (error as Error).message;
      return undefined;
    }
  }

  /** Undefined if the session must end here. */
  private async insist(shell: Wire | undefined, command: string, exchange: Exchange): Promise<string | undefined> {
    for (let attempt = 1; ; attempt++) {
      this.ending = shell?.isClosed ? "closed" : undefined;
      if (this.ending) return undefined;
      const reply = await (shell ? this.type(shell, command, exchange) : this.execute(command, exchange));
      if (this.ending) return undefined;
      this.ending = markerIn(reply, exchange);
      if (!this.ending) return reply.trim();
      if (this.ending !== "warning" || attempt >= exchange.tries) return undefined;
      await pause(exchange.pauseSeconds * 1000, undefined, { signal: this.ended });
    }
  }

  private async openShell(): Promise<Wire | undefined> {
    const shell = await this.open((opened) => this.client.shell(PTY, opened));
    await this.read(shell, new Screen(this.dialogue.welcome, (answer) => shell.channel.write(answer)));
    return shell.isClosed || this.ending === "flooded" ? undefined : shell;
  }

  private async type(shell: Wire, command: string, exchange: Exchange): Promise<string> {
    shell.channel.write(`${command}\n`);
    const reply = await this.read(shell, new Screen(exchange, (answer) => shell.channel.write(answer), command));
    const { warnings, errors, criticals } = exchange;
    return warnings.length + errors.length + criticals.length > 0 ? withoutEcho(reply, command) : reply;
  }

  private async execute(command: string, { responses }: Exchange): Promise<string> {
    const wire = await this.open((opened) => this.client.exec(command, { pty: PTY }, opened));
    return this.read(wire, new Screen({ prompts: [], responses }, (answer) => wire.channel.write(answer)));
  }

  private async leave(shell: Wire): Promise<void> {
    const { exitCommand, welcome } = this.dialogue;
    for (let sent = 0; exitCommand && !shell.isClosed && sent < MOST_EXITS; sent++) {
      shell.channel.write(`${exitCommand}\n`);
      await this.read(shell, new Screen(welcome, (answer) => shell.channel.write(answer), exitCommand));
    }
  }

  /** Until a prompt, the channel's end, or too much output. */
  private async read(wire: Wire, screen: Screen): Promise<string> {
    for (;;) {
      const atPrompt = screen.take(wire.unread);
      wire.unread = "";
      const isFlooded = this.bytes > LIMITS.terminalBytes;
      if (isFlooded && this.ending !== "finished") this.ending = "flooded";
      if (atPrompt || wire.isClosed || isFlooded) return screen.text({ atPrompt });
      await new Promise<void>((wake) => {
        this.wake = wake;
      });
    }
  }

  private async open(ask: (opened: (error: Error | undefined, channel: ClientChannel) => void) => void): Promise<Wire> {
    const channel = await new Promise<ClientChannel>((resolve, reject) =>
      ask((error, opened) => (error ? reject(error) : resolve(opened))),
    );
    const wire: Wire = { channel, unread: "", isClosed: false };
    for (const stream of [channel, channel.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        if (this.bytes > LIMITS.terminalBytes) return;
        this.bytes += Buffer.byteLength(text);
        this.tail = (this.tail + text).slice(-TAIL_BYTES);
        wire.unread += text;
        this.wake();
      });
    }
    channel.on("error", () => this.client.destroy());
    channel.on("close", () => {
      wire.isClosed = true;
      this.wake();
    });
    return wire;
  }

  private within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
    return Promise.race([work, pause(ms, undefined, { signal: this.ended })]);
  }
}
