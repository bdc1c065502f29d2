import type { Plugin } from "../task.ts";

export const proxies: Plugin = { tasks: [], parts: [] };
