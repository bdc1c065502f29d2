import type { Plugin } from "../task.ts";
import { holdPart } from "./other-stack.ts";

export const proxies: Plugin = { tasks: [], parts: [holdPart] };
