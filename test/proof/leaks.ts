import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { StateMachine } from "aws-local-stepfunctions";
import { onTestFinished, vi } from "vitest";
import { startWorld, TOKEN, type World } from "../support/world.ts";

const NONCE_BYTES = 12;

/**
 * A secret is known by each long run of letters and digits in it. JSON and URLs spell those as they are, and a split
 * keeps some whole. In Base64 each has three spellings, by where it starts.
 */
export function tracesOf(secret: string): string[] {
  return (secret.match(/[a-z0-9]{10,}/gi) ?? []).flatMap((run) => [
    run,
    run.toUpperCase(),
    run.toLowerCase(),
    ...[0, 1, 2].map((skip) => btoa(run.slice(skip)).slice(0, Math.floor((run.length - skip) / 3) * 4)),
  ]);
}

/** Also inflated, since a record that was compressed but not encrypted would hide its text. */
function readable(bytes: Uint8Array): string {
  const inflated = [0, NONCE_BYTES].map((start) => {
    try {
      return inflateRawSync(bytes.subarray(start));
    } catch {
      return "";
    }
  });
  return [Buffer.from(bytes), ...inflated].map((one) => one.toString("latin1")).join("\n");
}

const textOf = (value: unknown): string =>
  value instanceof Uint8Array
    ? readable(value)
    : typeof value === "object" && value
      ? Object.entries(value)
          .map(([key, item]) => `${key} ${textOf(item)}`)
          .join("\n")
      : String(value);

/** Gathers everything that a world stores, sends and answers, to search it for secrets. */
export class Witness {
  world!: World;
  readonly seen: [place: string, text: string][] = [];
  private readonly tokens = { deployer: TOKEN, reader: "" };

  static async start({ onDisk = true } = {}): Promise<Witness> {
    const witness = new Witness();
    witness.tap();
    witness.world = await startWorld({ onDisk });
    const body = JSON.stringify({ project: "admin", role: "reader" });
    const headers = { "x-auth-token": TOKEN };
    const minted = await fetch(`${witness.world.host.url}/tokens`, { method: "POST", headers, body });
    witness.tokens.reader = (await minted.json()).token;
    return witness;
  }

  /** Sends a request and keeps the answer. Declared outputs are a deployer's to read. */
  async ask(role: "reader" | "deployer", method: string, path: string, body?: object) {
    const headers = { "x-auth-token": this.tokens[role] };
    const response = await fetch(this.world.endpoint + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (response.status >= 500) throw new Error(`${method} ${path}: ${text}\n${this.world.logs.at(-1)}`);
    const json = JSON.parse(text || "null", (key, value) =>
      key === "output_value" && role === "deployer" ? 0 : value,
    );
    this.seen.push([`${role} ${method} ${path}`, JSON.stringify(json)]);
    return { status: response.status, text, json };
  }

  /** Reads all that the API has on a stack and those nested in it, in both roles. */
  async read(name: string): Promise<void> {
    const { resources } = (await this.world.call("GET", `${this.world.path(name)}/resources?nested_depth=9`)).json;
    const hrefs = (rel: string): string[] =>
      resources.flatMap(({ links }) =>
        links.filter((link) => link.rel === rel).map(({ href }) => href.slice(this.world.endpoint.length)),
      );
    const { software_configs: configs } = (await this.world.call("GET", "/software_configs")).json;
    const ofStack = [
      "",
      "/template",
      "/files",
      "/environment",
      "/outputs",
      "/resources?with_detail=true",
      "/snapshots",
    ];
    const events = `${this.world.path(name)}/events?nested_depth=9`;
    const failed = (await this.world.call("GET", `${events}&resource_status=FAILED`)).json.events;
    const paths = [
      ...["/stacks/detail?show_nested=true", "/secrets", "/software_deployments", events],
      ...failed.map(({ links }) => links[0].href.slice(this.world.endpoint.length)),
      ...configs.map(({ id }) => `/software_configs/${id}`),
      ...[...new Set(hrefs("stack"))].flatMap((stack) => ofStack.map((suffix) => stack + suffix)),
      ...hrefs("self").flatMap((resource) => [`${resource}?with_attr=show`, `${resource}/metadata`]),
    ];
    for (const path of paths) {
      const { status, text } = await this.ask("deployer", "GET", path);
      if (status !== 200) throw new Error(`GET ${path}: ${text}`);
      await this.ask("reader", "GET", path);
    }
    await this.ask("reader", "GET", `${this.world.path(name)}/export`);
  }

  /** Where any of the secrets has been, each with the text around it. */
  leaks(secrets: Record<string, string>): string[] {
    const { logs, published } = this.world;
    const places = [...this.seen, ...this.files(), ["logs", logs.join("\n")], ["status events", textOf(published)]];
    return Object.entries(secrets).flatMap(([name, secret]) => {
      const traces = tracesOf(secret);
      if (traces.length === 0) throw new Error(`The secret "${name}" has nothing to search for.`);
      return places.flatMap(([place, text]) => {
        const at = traces.map((trace) => text.indexOf(trace)).find((index) => index >= 0);
        return at === undefined ? [] : `${name} in ${place}: ${text.slice(Math.max(0, at - 90), at + 40)}`;
      });
    });
  }

  files(): [string, string][] {
    const { stateDir } = this.world;
    if (!stateDir) return [];
    return readdirSync(stateDir, { recursive: true, encoding: "utf8" })
      .filter((name) => statSync(join(stateDir, name), { throwIfNoEntry: false })?.isFile())
      .map((name) => [`file ${name}`, readable(readFileSync(join(stateDir, name)))]);
  }

  /** Takes a copy of each request to the table, so that short-lived items count, and of each state's input and output. */
  private tap(): void {
    const { seen } = this;
    const { send } = DynamoDBClient.prototype;
    const { run } = StateMachine.prototype;
    const table = vi.spyOn(DynamoDBClient.prototype, "send").mockImplementation(function (command, ...rest) {
      seen.push(["table", textOf(command.input)]);
      return send.call(this, command, ...rest);
    });
    const machine = vi.spyOn(StateMachine.prototype, "run").mockImplementation(function (input, options) {
      const handlers = options.overrides.taskResourceLocalHandlers;
      for (const [state, handler] of Object.entries(handlers)) {
        handlers[state] = async (payload) => {
          const result = Promise.resolve(handler(payload));
          seen.push(["Step Functions", JSON.stringify([payload, await result.catch(String)])]);
          return result;
        };
      }
      return run.call(this, input, options);
    });
    onTestFinished(() => {
      table.mockRestore();
      machine.mockRestore();
    });
  }
}
