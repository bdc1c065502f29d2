import { gunzipSync } from "node:zlib";
import type { World } from "./world.ts";

export const heat = (type: string, properties: object = {}) => ({ type: `OS::Heat::${type}`, properties });
export const nova = (type: string, properties: object = {}) => ({ type: `OS::Nova::${type}`, properties });

/** An instance's user data, unpacked. */
export async function userDataOf(world: World, InstanceId: string): Promise<string> {
  const { UserData } = await world.ec2("DescribeInstanceAttribute", { InstanceId, Attribute: "userData" });
  const bytes = Buffer.from(UserData?.Value ?? "", "base64");
  return String(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes);
}

/** The messages with which a template is refused, as one text. Nothing may have been created. */
export async function refusalOf(world: World, template: object): Promise<string> {
  const { status, text, json } = await world.call("POST", "/stacks", { stack_name: "refused", template });
  if (status !== 400) throw new Error(`The template was answered with ${status}: ${text}`);
  return json.error.message;
}

/** Everything that the API shows of a stack's resources. */
export async function shownOf(world: World, stack: string, resources: string[]): Promise<string> {
  const paths = ["events", ...resources.flatMap((name) => [`resources/${name}`, `resources/${name}/metadata`])];
  const replies = await Promise.all(paths.map((path) => world.call("GET", `${world.path(stack)}/${path}`)));
  const failed = replies.find(({ status }) => status !== 200);
  if (failed) throw new Error(failed.text);
  return [...replies.map(({ text }) => text), ...world.logs].join("\n");
}
