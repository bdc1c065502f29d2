import { isUnknown } from "../../template/unknown.ts";
import { toValueMap } from "../../template/value.ts";
import type { Context } from "../context.ts";
import * as neutron from "../neutron/common.ts";
import { defineResource } from "../resource-type.ts";
import { boolean, integer, type PropertiesOf, string } from "../schema.ts";
import * as common from "./common.ts";
import type { HealthCheck } from "./parts/target-group.ts";
import { findOwn, MONITOR_OF_POOL, POOLS } from "./topics.ts";

/** ELB checks every target group, so this serves a pool that has no monitor. */
export const DEFAULT_CHECK: HealthCheck = {
  HealthCheckProtocol: "TCP",
  HealthCheckIntervalSeconds: 30,
  HealthCheckTimeoutSeconds: 10,
  HealthyThresholdCount: 2,
  UnhealthyThresholdCount: 3,
};

const CODES = /^[2-5]\d\d(-[2-5]\d\d|(,[2-5]\d\d)*)$/;
const PATH = /^\/\S{0,1023}$/;
const REQUIRED = { required: true, onChange: "update" } as const;

const PROPERTIES = {
  pool: string("The pool whose members it checks.", { required: true }),
  type: string("How it checks. PING and UDP-CONNECT become TCP.", {
    required: true,
    allowed: ["PING", "TCP", "HTTP", "HTTPS", "UDP-CONNECT"],
  }),
  delay: integer("Seconds between checks, brought within 5 to 300.", { ...REQUIRED, min: 0 }),
  timeout: integer("Seconds to wait for an answer, brought within 2 to 120 and below delay.", { ...REQUIRED, min: 0 }),
  max_retries: integer("Checks in a row that change a member's health. At least 2 are made.", {
    ...REQUIRED,
    min: 1,
    max: 10,
  }),
  url_path: string("What an HTTP check asks for.", { default: "/", onChange: "update" }),
  expected_codes: string("The healthy statuses: 200, 200,202 or 200-204.", { default: "200", onChange: "update" }),
  http_method: string("The method of an HTTP check.", {
    default: "GET",
    allowed: ["GET", "HEAD", "POST", "PUT", "DELETE", "TRACE", "OPTIONS", "CONNECT", "PATCH"],
    onChange: "update",
    approximated: "ELB checks with GET.",
  }),
  admin_state_up: boolean("Whether it checks.", {
    default: true,
    onChange: "update",
    approximated: "ELB always checks health, so members get the TCP check of a pool with no monitor.",
  }),
  tenant_id: neutron.tenantId,
};
type Properties = PropertiesOf<typeof PROPERTIES>;

export const healthMonitor = defineResource({
  name: "OS::Octavia::HealthMonitor",
  description: "The health check of a target group.",
  properties: PROPERTIES,
  attributes: { pools: { description: "Its pool, as a list of one map with an id.", from: ["pool"] } },

  deploy(context, properties) {
    const check = properties.admin_state_up ? checkOf(context, properties) : DEFAULT_CHECK;
    const pool = findOwn(context, POOLS, properties.pool, "pool");
    const id = context.ownId;
    context.publish(MONITOR_OF_POOL, pool.key, { id, check });
    return { id, attributes: toValueMap({ id, type: properties.type, pools: common.idList([pool.id]) }) };
  },
});

function checkOf(context: Context, properties: Properties): HealthCheck {
  const clamped = (name: "delay" | "timeout" | "max_retries", least: number, most: number): number => {
    const value = Math.min(Math.max(properties[name], least), most);
    if (value !== properties[name])
      context.warn("Approximated", `${name} becomes ${value}, since ELB takes ${least} to ${most} here.`, [name]);
    return value;
  };
  const interval = clamped("delay", 5, 300);
  const threshold = clamped("max_retries", 2, 10);
  return {
    HealthCheckIntervalSeconds: interval,
    HealthCheckTimeoutSeconds: clamped("timeout", 2, Math.min(120, interval - 1)),
    HealthyThresholdCount: threshold,
    UnhealthyThresholdCount: threshold,
    ...probeOf(context, properties),
  };
}

function probeOf(
  context: Context,
  { type, url_path, expected_codes }: Properties,
): Pick<HealthCheck, "HealthCheckProtocol" | "HealthCheckPath" | "Matcher"> {
  if (type === "PING" || type === "UDP-CONNECT")
    context.warn("Approximated", `ELB has no ${type} check, so it opens a TCP connection to the member's port.`, [
      "type",
    ]);
  if (type !== "HTTP" && type !== "HTTPS") return { HealthCheckProtocol: "TCP" };
  const HttpCode = isUnknown(expected_codes) ? expected_codes : expected_codes.replace(/\s/g, "");
  if (!isUnknown(HttpCode) && !CODES.test(HttpCode)) {
    const message = "expected_codes must be statuses from 200 to 599, written as 200, 200,202 or 200-204.";
    throw context.invalid("InvalidProperty", message, ["expected_codes"]);
  }
  if (!isUnknown(url_path) && !PATH.test(url_path)) {
    const message = "url_path must begin with a slash, and have no space and at most 1024 characters.";
    throw context.invalid("InvalidProperty", message, ["url_path"]);
  }
  return { HealthCheckProtocol: type, HealthCheckPath: url_path, Matcher: { HttpCode } };
}
