import type { Plugin } from "../task.ts";

export const rest: Plugin = { tasks: [], parts: [] };
