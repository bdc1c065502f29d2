import type { Plugin } from "../task.ts";
import { filePart, removalPart } from "./parts.ts";
import { createFile, deleteFile } from "./tasks.ts";

export const files: Plugin = { tasks: [createFile, deleteFile], parts: [filePart, removalPart] };
