import { connect } from "../aws-ports.ts";
import { createAlarmHandler } from "./handler.ts";

export const handler = createAlarmHandler(connect().ports);
