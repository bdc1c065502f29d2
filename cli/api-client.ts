import { LIMITS } from "../shared/limits.ts";
import type { Bundle } from "../shared/template/bundle.ts";
import type { Diagnostic } from "../shared/template/diagnostics.ts";
import { stringifyJson } from "../shared/template/json.ts";
import { isList, isMap, toValue, type Value, type ValueList, type ValueMap } from "../shared/template/value.ts";
import { EXIT, Failure } from "./failure.ts";
import {
  type Answer,
  ApiFailure,
  bodyOf,
  endpointFromEnvironment,
  type Request,
  send,
  tokenFromEnvironment,
} from "./http.ts";

const PAGE_SIZE = 200;

/** `raw` is the object as the server sent it, for `--json`. */
interface Item {
  readonly id: string;
  readonly raw: ValueMap;
}

export interface Stack extends Item {
  readonly stack_name: string;
  readonly description: string | null;
  readonly stack_status: string;
  readonly stack_status_reason: string;
  readonly creation_time: string;
  readonly updated_time: string | null;
  readonly parameters?: ValueMap;
  readonly outputs?: ValueList;
}

export interface Output {
  readonly output_key: string;
  readonly output_value: Value;
  readonly output_error?: string;
}

export interface Resource {
  readonly resource_name: string;
  readonly resource_type: string;
  readonly resource_status: string;
  readonly physical_resource_id: string | null;
}

export interface StackEvent extends Item {
  readonly event_time: string;
  readonly resource_name: string;
  readonly resource_status: string;
  readonly resource_status_reason: string | null;
  readonly physical_resource_id: string | null;
  readonly links: ValueList;
}

export interface StackAddress {
  readonly name: string;
  readonly id: string;
}

/** Heat's v1 API, for one project. */
export class ApiClient {
  constructor(
    private readonly endpoint: string,
    private readonly token: string,
  ) {}

  static fromEnvironment(): ApiClient {
    const endpoint = endpointFromEnvironment();
    const token = tokenFromEnvironment();
    if (!token) throw new Failure('HEARTH_TOKEN is not set. "hearth token" makes one.', EXIT.noAccess);
    return new ApiClient(endpoint, token);
  }

  async create(name: string, bundle: Bundle): Promise<{ address: StackAddress; diagnostics: Diagnostic[] }> {
    const body = toValue({
      stack_name: name,
      template: bundle.template,
      template_name: bundle.templateName,
      files: bundle.files,
      environment_files: bundle.environmentFiles,
      parameters: bundle.parameters,
    });
    const { stack, diagnostics = [] } = JSON.parse((await this.call("POST", "/stacks", body)).text);
    return { address: { name, id: stack.id }, diagnostics };
  }

  /** Looks a stack up by name or id. */
  async find(nameOrId: string): Promise<StackAddress> {
    const { location } = await this.call("GET", `/stacks/${encodeURIComponent(nameOrId)}`).catch((error) => {
      if (error instanceof ApiFailure && error.type === "EntityNotFound") return { location: null };
      throw error;
    });
    const address = addressIn(location ?? "");
    if (!address) throw new Failure(`There is no stack "${nameOrId}". "hearth list" shows the stacks.`);
    return address;
  }

  async stack(address: StackAddress, { withOutputs = true } = {}): Promise<Stack> {
    const query = withOutputs ? "" : "?resolve_outputs=False";
    return fieldsOf<Stack>(await this.get(pathOf(address) + query, "stack"));
  }

  async stacks(): Promise<Stack[]> {
    const stacks: Stack[] = [];
    for await (const stack of this.pages<Stack>("/stacks", "stacks", {})) stacks.push(stack);
    return stacks;
  }

  async delete(address: StackAddress): Promise<void> {
    await this.call("DELETE", pathOf(address));
  }

  async resources(address: StackAddress): Promise<Resource[]> {
    return listOf<Resource>(await this.get(`${pathOf(address)}/resources`, "resources"));
  }

  /** Oldest first, those of nested stacks included. */
  events(address: StackAddress, after?: string): AsyncIterable<StackEvent> {
    const query = { sort_dir: "asc", nested_depth: `${LIMITS.nestingDepth}` };
    return this.pages<StackEvent>(`${pathOf(address)}/events`, "events", query, after);
  }

  async lastEventId(address: StackAddress): Promise<string | undefined> {
    const path = `${pathOf(address)}/events?sort_dir=desc&limit=1&nested_depth=${LIMITS.nestingDepth}`;
    return listOf<StackEvent>(await this.get(path, "events"))[0]?.id;
  }

  async profile(): Promise<Value> {
    return bodyOf(await this.call("GET", "/profile"));
  }

  async setProfile(profile: ValueMap): Promise<void> {
    await this.call("PUT", "/profile", profile);
  }

  private async *pages<T extends Item>(
    path: string,
    field: string,
    query: Readonly<Record<string, string>>,
    after?: string,
  ): AsyncIterable<T> {
    // The server may cut a page short, so only an empty one is the end.
    for (let marker = after; ; ) {
      const search = new URLSearchParams({ ...query, limit: `${PAGE_SIZE}`, ...(marker && { marker }) });
      const page = listOf<T>(await this.get(`${path}?${search}`, field));
      if (page.length === 0) return;
      yield* page;
      marker = page.at(-1)?.id;
    }
  }

  private async get(path: string, field: string): Promise<Value> {
    return fieldsOf<Record<string, Value>>(bodyOf(await this.call("GET", path)))[field] ?? null;
  }

  private async call(method: Request["method"], path: string, value?: Value): Promise<Answer> {
    const body = value === undefined ? undefined : stringifyJson(value);
    const headers = { "content-type": "application/json", "x-auth-token": this.token };
    try {
      return await send(this.endpoint + path, { method, headers, body });
    } catch (error) {
      if (!(error instanceof ApiFailure && error.status === 401)) throw error;
      throw new Failure(
        'HEARTH_TOKEN is wrong or has expired. Use the one that "hearth serve" printed, or unset it and run "hearth token".',
        EXIT.noAccess,
      );
    }
  }
}

export function outputsOf(stack: Stack): Output[] {
  return listOf<Output>(stack.outputs ?? []);
}

/** The stack, root or nested, in which an event happened. */
export function stackOf(event: StackEvent): StackAddress | undefined {
  const link = listOf<{ rel: string; href: string }>(event.links).find(({ rel }) => rel === "stack");
  return link && addressIn(link.href);
}

/** An object of the API, whose own field names are safe as keys. What is inside the fields stays exact. */
export function fieldsOf<T>(value: Value): T {
  if (!isMap(value)) throw unexpectedAnswer();
  return { ...Object.fromEntries(value), raw: value } as T;
}

function listOf<T>(value: Value): T[] {
  if (!isList(value)) throw unexpectedAnswer();
  return value.map((item) => fieldsOf<T>(item));
}

function unexpectedAnswer(): Failure {
  return new Failure("The server's answer is not what Hearth's API sends. Check HEARTH_ENDPOINT.", EXIT.noAccess);
}

function pathOf({ name, id }: StackAddress): string {
  return `/stacks/${encodeURIComponent(name)}/${id}`;
}

function addressIn(url: string): StackAddress | undefined {
  const [, name, id] = /\/stacks\/([^/]+)\/([^/?]+)(?:\?|$)/.exec(url) ?? [];
  return name && id ? { name: decodeURIComponent(name), id } : undefined;
}
