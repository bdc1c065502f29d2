import type { Plugin } from "../task.ts";

export const keys: Plugin = { tasks: [], parts: [] };
