import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { onTestFinished } from "vitest";
import { type Host, type HostOptions, startHost } from "../../local/host.ts";
import type { Sandbox } from "../../local/sandbox/sandbox.ts";
import type { Cloud } from "../../shared/cloud/cloud.ts";
import { memoryTable } from "./memory-table.ts";
import { callMoto, inventory, motoUrl, useMoto } from "./moto.ts";
import { VirtualClock } from "./virtual-clock.ts";

/** For `test.skipIf(onMoto)`, where a test needs the sandbox's faults or strictness. */
export const onMoto = Boolean(motoUrl);

export const TOKEN = "test-token-0123456789abcdef";
/** Names that every world's profile gives a meaning on both clouds. */
export const IMAGE = "linux";
export const FLAVOR = "m1.small";
export const EXTERNAL_NETWORK = "public";

const IMAGE_PARAMETER = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64";
export const PROFILE = {
  images: { [IMAGE]: `ssm:${IMAGE_PARAMETER}` },
  flavors: { [FLAVOR]: "t3.small" },
  external_networks: [EXTERNAL_NETWORK],
};

const SETTLE_MS = 50_000;
/** Each look costs about as much as a round of the engine, so `settle` looks mainly when a status has changed. */
const POLL_MS = 200;

type Json = ReturnType<typeof JSON.parse>;

/** Typed for the calls that Hearth makes. */
type AnyEc2Call = Cloud["ec2"] & ((action: string, input: object) => Promise<Json>);

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
  readonly json: Json;
}

/** The API's stack object, with its outputs as a plain map. */
export interface ShownStack {
  readonly id: string;
  readonly stack_name: string;
  readonly stack_status: string;
  readonly stack_status_reason: string;
  readonly outputs: Record<string, Json>;
  readonly [field: string]: Json;
}

interface WorldOptions {
  /** On dynalite, in a folder. Slower than memory, and needed for `restart`. */
  readonly onDisk?: boolean;
  /** The same, in a folder that holds state already. */
  readonly stateDir?: string;
  /** Where its clock starts. */
  readonly now?: number;
  /** Opts in to Run Command, and runs what is sent. */
  readonly agent?: HostOptions["agent"];
}

/** A world that is closed when the current test ends. In `beforeAll`, use `World.start` and `close`. */
export async function startWorld(options?: WorldOptions): Promise<World> {
  const world = await World.start(options);
  onTestFinished(() => world.close());
  return world;
}

/** Hearth as its users meet it, over HTTP, with an empty cloud and a clock on which waits take no time. */
export class World {
  readonly clock = new VirtualClock();
  /** What the host has logged, an entry for each message. */
  readonly logs: string[] = [];
  /** The status changes that it has published. */
  readonly published: object[] = [];
  host!: Host;
  stateDir?: string;
  protected token = TOKEN;
  protected settleMs = SETTLE_MS;
  protected pollMs = POLL_MS;
  private agent: WorldOptions["agent"];
  private stock: readonly string[] = [];
  private leaveMoto?: () => void;
  private readonly listeners: (() => void)[] = [];
  private readonly ids = new Map<string, string>();

  static async start({ onDisk = false, stateDir, now, agent }: WorldOptions = {}): Promise<World> {
    const world = new World();
    world.agent = agent;
    if (now) world.clock.advance(now - world.clock.now());
    world.stateDir = onDisk ? await mkdtemp(join(tmpdir(), "hearth-")) : stateDir;
    if (motoUrl) world.leaveMoto = await useMoto(motoUrl);
    await world.boot();
    if (!stateDir) await world.host.ports.profiles.put("admin", PROFILE);
    if (onMoto) world.stock = await inventory(world.host.ports.cloud);
    return world;
  }

  get endpoint(): string {
    return `${this.host.url}/v1/admin`;
  }

  get sandbox(): Sandbox {
    if (!this.host.sandbox) throw new Error("This test needs the sandbox. Mark it test.skipIf(onMoto).");
    return this.host.sandbox;
  }

  /** `path` follows the project, as in `/stacks`. */
  async call(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await fetch(this.endpoint + path, {
      method,
      headers: { "content-type": "application/json", "x-auth-token": this.token },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const { status, headers } = response;
    const text = await response.text();
    const isJson = text && headers.get("content-type")?.includes("json");
    return { status, headers, text, json: isJson ? JSON.parse(text) : undefined };
  }

  /** Asks for a stack without waiting for it, and returns its path. `extra` holds `parameters`, `files` and the like. */
  async begin(name: string, template: string | object, extra: object = {}): Promise<string> {
    const { stack } = await this.expect(201, "POST", "/stacks", { stack_name: name, template, ...extra });
    this.ids.set(name, stack.id);
    return this.path(name);
  }

  /** Creates a stack and waits until that has completed or failed. Throws if the request is refused. */
  async create(name: string, template: string | object, extra: object = {}): Promise<ShownStack> {
    await this.begin(name, template, extra);
    return this.settle(name);
  }

  /** Updates by PUT and waits for the end. Throws if the request is refused. */
  async update(name: string, template: string | object, extra: object = {}): Promise<ShownStack> {
    await this.expect(202, "PUT", this.path(name), { template, ...extra });
    return this.settle(name);
  }

  async patch(name: string, changes: object): Promise<ShownStack> {
    await this.expect(202, "PATCH", this.path(name), changes);
    return this.settle(name);
  }

  /** Runs `check`, `suspend` or `resume`, and waits for the end. */
  async act(name: string, action: string): Promise<ShownStack> {
    await this.expect(200, "POST", `${this.path(name)}/actions`, { [action]: null });
    return this.settle(name);
  }

  async remove(name: string): Promise<ShownStack> {
    this.ids.set(name, (await this.show(name)).id);
    await this.expect(204, "DELETE", this.path(name));
    return this.settle(name);
  }

  async show(name: string): Promise<ShownStack> {
    const { stack } = await this.expect(200, "GET", this.path(name));
    const outputs = (stack.outputs ?? []).map((output: Json) => [output.output_key, output.output_value]);
    return { ...stack, outputs: Object.fromEntries(outputs) };
  }

  /** Waits until the stack has no operation in progress. */
  async settle(name: string): Promise<ShownStack> {
    for (const deadline = Date.now() + this.settleMs; Date.now() < deadline; ) {
      const changed = new Promise<void>((resolve) => this.listeners.push(resolve));
      const stack = await this.show(name);
      if (!stack.stack_status.endsWith("_IN_PROGRESS")) return stack;
      await Promise.race([changed, sleep(this.pollMs)]);
    }
    throw new Error(`${name} is still in progress. The log ends:\n${this.logs.slice(-5).join("\n")}`);
  }

  /** By id where that is known, so that it still leads to a deleted stack. */
  path(name: string): string {
    return ["/stacks", name, this.ids.get(name)].filter(Boolean).join("/");
  }

  /** Asks the cloud itself. On the sandbox, injected faults and lag do not apply. */
  ec2: AnyEc2Call = (action, input) => this.ask("EC2", action, input);

  ssm(action: string, input: object): Promise<Json> {
    return this.ask("SSM", action, input);
  }

  /** The AMI that `IMAGE` stands for. */
  async imageId(): Promise<string> {
    const { Parameter } = await this.host.ports.cloud.ssm("GetParameter", { Name: IMAGE_PARAMETER });
    return String(Parameter?.Value);
  }

  /** The ids of everything in the cloud that was not there at first. */
  async leftovers(): Promise<string[]> {
    const { sandbox, ports } = this.host;
    return sandbox?.leftovers() ?? (await inventory(ports.cloud)).filter((id) => !this.stock.includes(id));
  }

  /** Stops the host and starts another on the same folder. `sandbox` is then a new one, with no faults. */
  async restart(): Promise<void> {
    await this.host.close();
    await this.boot();
  }

  async close(): Promise<void> {
    await this.host.close();
    this.leaveMoto?.();
    if (this.stateDir) await rm(this.stateDir, { recursive: true, force: true });
  }

  private async ask(service: "EC2" | "SSM", action: string, input: object): Promise<Json> {
    return this.host.sandbox?.call(action as never, input) ?? callMoto(service, action, input);
  }

  private async boot(): Promise<void> {
    const log = (message: string, fields = {}) => this.logs.push(`${message} ${inspect(fields, { depth: null })}`);
    const publish = async (changes: readonly object[]) => {
      this.published.push(...changes);
      for (const wake of this.listeners.splice(0)) wake();
    };
    this.host = await startHost({
      stateDir: this.stateDir,
      // On moto, every part that can be real is.
      database: this.stateDir || onMoto ? undefined : memoryTable(),
      sandbox: !onMoto,
      instanceProfile: this.agent && "agent",
      agent: this.agent,
      token: TOKEN,
      clock: this.clock,
      log,
      publish,
    });
  }

  private async expect(status: number, method: string, path: string, body?: unknown): Promise<Json> {
    const reply = await this.call(method, path, body);
    if (reply.status !== status) {
      throw new Error([`${method} ${path} answered ${reply.status}: ${reply.text}`, ...this.logs.slice(-1)].join("\n"));
    }
    return reply.json;
  }
}
