import type { Plugin } from "../task.ts";

export const scripts: Plugin = { tasks: [], parts: [] };
