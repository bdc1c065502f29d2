import { relay } from "../../shared/hosts/relay.ts";
import type { CallKey } from "../../shared/store/calls.ts";
import { connect } from "../aws-ports.ts";
import { task } from "../task.ts";

const { ports, calls } = connect();

export const handler = task("The relay", ports.log, (key: CallKey) => relay(calls, ports.hosts, key));
