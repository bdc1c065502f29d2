import { connect, variable } from "../aws-ports.ts";
import { createResumeHandler } from "./handler.ts";

const { ports, expiry } = connect();

export const handler = createResumeHandler(ports, () => expiry.run(Number(variable("HEARTH_RETENTION_DAYS"))));
