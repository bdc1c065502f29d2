import type { Plugin } from "../task.ts";
import { runCommands, runScript } from "./fabric.ts";
import { scriptOnHost } from "./on-host.ts";

export const scripts: Plugin = { tasks: [scriptOnHost, runScript, runCommands], parts: [] };
