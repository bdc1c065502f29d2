import type { PartKind } from "../part.ts";
import { aws } from "./aws/index.ts";
import { configuration } from "./configuration/index.ts";
import { files } from "./files/index.ts";
import { keys } from "./keys/index.ts";
import { proxies } from "./proxies/index.ts";
import { rest } from "./rest/index.ts";
import { scripts } from "./scripts/index.ts";
import type { Task } from "./task.ts";
import { terminal } from "./terminal/index.ts";

const PLUGINS = [aws, configuration, files, keys, proxies, rest, scripts, terminal];

export const TASKS: ReadonlyMap<string, Task> = new Map(
  PLUGINS.flatMap(({ tasks }) => tasks.flatMap((task) => task.names.map((name) => [name, task] as const))),
);

export const CLOUDIFY_PARTS: readonly PartKind[] = PLUGINS.flatMap(({ parts }) => parts);
