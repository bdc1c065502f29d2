import { connect } from "../aws-ports.ts";
import { createWorkerHandler } from "./handler.ts";

export const handler = createWorkerHandler(connect().ports);
