import type { Plugin } from "../task.ts";

export const aws: Plugin = { tasks: [], parts: [] };
