import type { Plugin } from "../task.ts";

export const files: Plugin = { tasks: [], parts: [] };
