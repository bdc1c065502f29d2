import type { Plugin } from "../task.ts";
import { callPart } from "./call-part.ts";
import { bunchRequests, requests } from "./tasks.ts";

export const rest: Plugin = { tasks: [requests, bunchRequests], parts: [callPart] };
