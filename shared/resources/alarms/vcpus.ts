import type { _InstanceType } from "@aws-sdk/client-ec2";
import { TemplateError } from "../../template/diagnostics.ts";
import { present } from "../ec2/parts/steps.ts";
import type { Lookup } from "../lookup.ts";

/** How many virtual CPUs an instance type has, or an instance. */
export const vcpusLookup: Lookup<number> = {
  name: "vCPUs",
  async ask(typeOrId, { cloud }) {
    const type = typeOrId.includes(".") ? typeOrId : (await cloud.describe("instance", typeOrId))?.InstanceType;
    if (!type) throw new TemplateError("UnknownInstance", `There is no instance ${typeOrId} in ${cloud.region}.`);
    const { InstanceTypes = [] } = await cloud.ec2("DescribeInstanceTypes", { InstanceTypes: [type as _InstanceType] });
    return present(InstanceTypes[0]?.VCpuInfo?.DefaultVCpus, "the instance type's vCPUs");
  },
  assume: () => 1,
};
