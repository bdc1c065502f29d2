import { expect, test } from "vitest";
import { flavorLookup } from "../../shared/resources/ec2/lookups/flavor.ts";
import { imageLookup } from "../../shared/resources/ec2/lookups/image.ts";
import { onMoto, startWorld } from "../support/world.ts";

const IMAGES = [
  ["Ubuntu 26.04 LTS", "099720109477", /resolute-26.04-amd64/],
  ["ubuntu-jammy", "099720109477", /jammy-22.04-amd64/],
  ["debian-13-amd64", "136693071363", /^debian-13-amd64/],
  ["Amazon Linux 2", "137112412989", /^amzn2-/],
  ["al2023", "137112412989", /^al2023-/],
  ["Rocky Linux 9", "792107900819", /^Rocky-9-.*x86_64/],
  // Deprecated.
  ["fedora-42", "125523088429", /x86_64-42-/],
  ["Fedora-Cloud-44", "125523088429", /x86_64-44-/],
] as const;

// moto has almost none of these images.
test.skipIf(onMoto)("well-known images and the m1 flavors need no profile", async () => {
  const world = await startWorld();
  const context = { cloud: world.host.ports.cloud, profile: {}, install: "test", project: "admin" };
  for (const [name, owner, build] of IMAGES) {
    const { Images } = await world.ec2("DescribeImages", { ImageIds: [(await imageLookup.ask(name, context)).id] });
    expect(Images, name).toMatchObject([{ OwnerId: owner, Name: expect.stringMatching(build) }]);
  }
  await expect(imageLookup.ask("ubuntu-22.04-hardened", context)).rejects.toThrow('images: {"ubuntu-22.04-hardened"');
  const profile = { images: { cirros: "debian-12" } };
  expect((await world.call("PUT", "/profile", profile)).status).toBeLessThan(300);
  expect(await imageLookup.ask("cirros", { ...context, profile })).toEqual(await imageLookup.ask("debian-12", context));
  const flavors = ["tiny", "small", "medium", "large", "xlarge"].map((size) => flavorLookup.ask(`m1.${size}`, context));
  expect((await Promise.all(flavors)).map(({ instanceType, rootGib }) => `${instanceType} ${rootGib}`)).toEqual([
    "t3.micro 8",
    "t3.small 20",
    "t3.medium 40",
    "c5.xlarge 80",
    "c5.2xlarge 160",
  ]);
});
