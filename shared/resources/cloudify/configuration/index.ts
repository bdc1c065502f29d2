import type { Plugin } from "../task.ts";

export const configuration: Plugin = { tasks: [], parts: [] };
