import type { Value } from "../../shared/template/value.ts";
import { ApiClient } from "../api-client.ts";
import { EventLog } from "../event-log.ts";
import { follow } from "../follow.ts";
import { printJson, stdout } from "../terminal.ts";

interface EventsOptions {
  readonly follow?: boolean;
  readonly json?: boolean;
}

export async function events(nameOrId: string, options: EventsOptions): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const address = await api.find(nameOrId);
  if (options.follow) {
    await follow(api, address, stdout);
  } else if (options.json) {
    const all: Value[] = [];
    for await (const event of api.events(address)) all.push(event.raw);
    printJson(all);
  } else {
    const log = new EventLog(address, stdout);
    for await (const event of api.events(address)) log.print(event);
  }
}
