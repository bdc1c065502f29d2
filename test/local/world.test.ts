import { expect, test } from "vitest";
import { startWorld } from "../support/world.ts";

test("the harness shows outputs, knows an image, and notices what is left in the cloud", async () => {
  const world = await startWorld();
  const template = { heat_template_version: "2016-10-14", outputs: { answer: { value: 42 } } };
  expect((await world.create("one", template)).outputs).toEqual({ answer: 42 });
  expect((await world.remove("one")).stack_status).toBe("DELETE_COMPLETE");
  expect((await world.ec2("DescribeImages", { ImageIds: [await world.imageId()] })).Images).toHaveLength(1);

  expect(await world.leftovers()).toEqual([]);
  const { Vpc } = await world.ec2("CreateVpc", { CidrBlock: "10.0.0.0/16" });
  expect(await world.leftovers()).toContain(Vpc.VpcId);
});
