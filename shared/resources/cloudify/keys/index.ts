import type { Plugin } from "../task.ts";
import { secretPart } from "./secret-part.ts";

export const keys: Plugin = { tasks: [], parts: [secretPart] };
