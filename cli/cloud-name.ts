import type { Terminal } from "./terminal.ts";

/** Where the embedded host deploys. */
export function describeCloud(sandbox: boolean, terminal: Terminal): string {
  if (sandbox) return `the ${terminal.paint("green", "sandbox")}, a simulation. Nothing is created on AWS.`;
  const endpoint = URL.parse(process.env.AWS_ENDPOINT_URL_EC2 || process.env.AWS_ENDPOINT_URL || "");
  if (endpoint) return `the AWS endpoint at ${endpoint.origin}.`;
  return `${terminal.paint("yellow", "real AWS")}, with your usual credentials and region. What you deploy costs money; --sandbox simulates it.`;
}
