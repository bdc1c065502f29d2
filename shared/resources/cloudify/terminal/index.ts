import type { Plugin } from "../task.ts";

export const terminal: Plugin = { tasks: [], parts: [] };
