import { connect } from "../aws-ports.ts";
import { createResumeHandler } from "./handler.ts";

export const handler = createResumeHandler(connect().ports);
