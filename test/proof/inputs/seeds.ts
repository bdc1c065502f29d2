import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringifyJson } from "../../../shared/template/json.ts";
import { parseYaml } from "../../../shared/template/yaml.ts";
import { attr, hot, outputs, ref, value, web } from "../../support/templates.ts";
import { STAGED } from "./stage.ts";

// Sound templates of each dialect, for the fuzzers to damage.

function example(name: string, entry: string) {
  const folder = fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.includes("."));
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
  return { text: files[entry], tree: JSON.parse(stringifyJson(parseYaml(files[entry]))), files };
}

const inline = (tree: object) => ({ text: JSON.stringify(tree, null, 1), tree, files: {} });

const FUNCTIONS = hot(
  {
    text: value({ str_replace: { template: "a-b", params: { a: { get_param: "name" } } } }, { condition: "on" }),
    group: {
      type: "OS::Heat::ResourceGroup",
      properties: { count: 2, resource_def: { type: "OS::Heat::RandomString", properties: { length: 8 } } },
      update_policy: { rolling_update: { max_batch_size: 1 } },
    },
    scaled: { type: "OS::Heat::AutoScalingGroup", properties: { min_size: 1, max_size: 2, resource: value(1) } },
    disk: { type: "OS::Cinder::Volume", properties: { size: 1 }, deletion_policy: "Retain", depends_on: ["group"] },
  },
  {
    parameters: {
      name: { type: "string", default: "x", constraints: [{ allowed_pattern: "[a-z]+" }, { length: { min: 1 } }] },
      size: { type: "number", default: 2, constraints: [{ range: { max: 4 } }, { modulo: { step: 2, offset: 0 } }] },
      data: { type: "json", default: { a: [1] }, hidden: true },
    },
    conditions: { on: { not: { equals: [{ get_param: "size" }, 3] } } },
    ...outputs({
      a: { repeat: { for_each: { x: ["1", "2"] }, template: { x: "x" } } },
      b: { yaql: { expression: "$.data.a.sum()", data: { get_param: "data" } } },
      c: { if: ["on", { list_join: [",", attr("group", "refs")] }, ref("disk")] },
      d: { make_url: { host: "h", port: 80, query: { map_merge: [{ a: "b" }, {}] } } },
      e: { digest: ["sha256", { str_split: [",", "a,b", 1] }] },
    }),
  },
);

const CFN = {
  AWSTemplateFormatVersion: "2010-09-09",
  Parameters: { Size: { Type: "Number", Default: "1", MinValue: "1", AllowedValues: ["1", "2"] } },
  Mappings: { Ranges: { main: { cidr: "10.0.0.0/16" } } },
  Resources: {
    Vpc: { Type: "AWS::EC2::VPC", Properties: { CidrBlock: { "Fn::FindInMap": ["Ranges", "main", "cidr"] } } },
    Subnet: {
      Type: "AWS::EC2::Subnet",
      Properties: { VpcId: { Ref: "Vpc" }, CidrBlock: "10.0.1.0/24", Tags: [{ Key: "a", Value: { Ref: "Size" } }] },
    },
    Group: {
      Type: "AWS::EC2::SecurityGroup",
      DependsOn: "Subnet",
      Properties: {
        GroupDescription: { "Fn::Join": ["-", [{ Ref: "AWS::StackName" }, { "Fn::Select": ["0", ["a"]] }]] },
        SecurityGroupIngress: [{ IpProtocol: "tcp", FromPort: "22", ToPort: "22", CidrIp: "192.0.2.0/24" }],
      },
    },
  },
  Outputs: { Zone: { Value: { "Fn::GetAtt": ["Subnet", "AvailabilityZone"] } } },
};

export const TOSCA = example("two-tier", "service.yaml");

export const SEEDS = {
  HOT: [example("web-server", "template.yaml"), inline(web()), inline(FUNCTIONS), inline(STAGED)],
  CFN: [inline(CFN)],
  TOSCA: [TOSCA],
  Cloudify: [example("chained", "blueprint.yaml")],
};
