import { expect, test } from "vitest";
import { useApi } from "./client.ts";

const api = useApi();

async function refusal(method, path, body) {
  const { status, json } = await api.call(method, path, { body });
  expect(status).toBe(400);
  return json.error.message;
}

test("a profile is kept for its project, until it is replaced", async () => {
  const profile = {
    images: { "Ubuntu 22.04": "ami-0abc", constructor: "ssm:/images/rocky" },
    flavors: { "m1.small": "t3.small" },
    networks: { 私的: "subnet-0abc" },
    subnets: { a: "subnet-0abc" },
    external_networks: ["public"],
    security_groups: { web: "sg-0abc" },
    zones: { nova: "us-east-1a" },
    vpc: "vpc-0abc",
  };
  expect((await api.call("PUT", "profile", { body: `\ufeff${JSON.stringify(profile)}\r\n` })).status).toBe(200);
  await refusal("PUT", "profile", { vpc: 1 });
  expect(await api.get("profile")).toEqual(profile);
  expect(await api.get("/v1/q/profile")).toEqual({});
  await api.call("PUT", "profile", { body: { images: null } });
  expect(await api.get("profile")).toEqual({});
});

test.each([
  [{ flavours: {} }, 'Unknown key "flavours". Did you mean "flavors"?'],
  [{ images: { ubuntu: "jammy" } }, "images.ubuntu must be an AMI id"],
  [{ networks: ["private"] }, "networks must be a map"],
  [{ external_networks: "public" }, "external_networks must be a list"],
  ['{"zones": {"__proto__": "us-east-1a"}}', "zones.__proto__ is a name that a profile cannot hold"],
  ['{"__proto__": {}}', 'Unknown key "__proto__"'],
  ['{"vpc": ', "Invalid JSON: expected a value"],
  ["[".repeat(200), "nested deeper than the limit"],
  [Buffer.from('{"vpc": "é"}', "latin1"), "not UTF-8"],
  ["[]", "must be a JSON object, not a list"],
  [undefined, "needs a JSON object"],
])("bad profile %# is refused with its cause", async (body, cause) => {
  expect(await refusal("PUT", "profile", body)).toContain(cause);
});

test.each([
  [{ stack_name: undefined }, "stack_name must start with a letter"],
  [{ stack_name: "a/b" }, "stack_name must start with a letter"],
  [{ template: null }, "template is missing"],
  [{ template: 3 }, "template must be a string or a JSON object"],
  [{ template_url: "file:///t.yaml" }, "template_url is not supported"],
  [{ files_container: "c" }, "files_container is not supported"],
  [{ adopt_stack_data: "{}" }, "adopt_stack_data.id must be a string"],
  [{ adopt_stack_data: "id: foreign" }, "names no stack that was abandoned in this project"],
  [{ files: { "a.sh": 1 } }, "files.a.sh must be a string"],
  [{ parameters: [] }, "parameters must be a JSON object"],
  [{ environment_files: "e" }, "environment_files must be a list"],
  [{ timeout_mins: -1 }, "timeout_mins must be a whole number"],
  [{ disable_rollback: "maybe" }, "disable_rollback must be true or false"],
  [{ tags: ["a,b"] }, "tags.0 must not contain a comma"],
])("a create with %j is refused", async (fields, cause) => {
  expect(await refusal("POST", "stacks", { stack_name: "web", template: "{}", ...fields })).toContain(cause);
});

test.each([
  [{ role: "admin" }, "role must be reader or deployer"],
  [{ project: "a/b" }, "project must be 1 to 255 characters"],
  [{ ttl_seconds: 0 }, "ttl_seconds must be a whole number from 1"],
  [{ ttl: 5 }, 'Unknown key "ttl"'],
])("a token with %j is refused", async (fields, cause) => {
  expect(await refusal("POST", "/tokens", { project: "p", role: "reader", ...fields })).toContain(cause);
});
