import { connect } from "../aws-ports.ts";
import { createApiHandler } from "./handler.ts";

export const handler = createApiHandler(connect());
