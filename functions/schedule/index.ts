import { connect } from "../aws-ports.ts";
import { createScheduleHandler } from "./handler.ts";

export const handler = createScheduleHandler(connect().ports);
