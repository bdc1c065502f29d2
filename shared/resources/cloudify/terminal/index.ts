import type { Plugin } from "../task.ts";
import { dialoguePart } from "./dialogue-part.ts";
import { runTerminal } from "./run.ts";

export const terminal: Plugin = { tasks: [runTerminal], parts: [dialoguePart] };
