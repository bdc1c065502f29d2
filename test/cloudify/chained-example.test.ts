import { load } from "js-yaml";
import { expect, test } from "vitest";
import { hearthHere } from "../cli/support.ts";
import { IMAGE, startWorld, TOKEN } from "../support/world.ts";

test("the chained example boots a server with its new key on a HOT stack's port, and leaves nothing", async () => {
  const world = await startWorld();
  const options = { cwd: "examples/chained", env: { HEARTH_ENDPOINT: world.endpoint, HEARTH_TOKEN: TOKEN } };
  for (const args of [
    ["network", "network.yaml"],
    ["site", "blueprint.yaml", "-P", `image=${IMAGE}`, "-P", "greeting=Tea & cake"],
  ]) {
    const { code, stdout, stderr } = await hearthHere(["deploy", ...args, "--yes"], options);
    expect(code, stdout + stderr).toBe(0);
  }
  const [network, site] = [(await world.show("network")).outputs, (await world.show("site")).outputs];
  expect(site.url).toBe(`http://${network.address}/`);

  const InstanceId = site.instance_id;
  const { Reservations } = await world.ec2("DescribeInstances", { InstanceIds: [InstanceId] });
  expect(Reservations[0].Instances[0].NetworkInterfaces).toMatchObject([{ NetworkInterfaceId: network.interface }]);
  const { UserData } = await world.ec2("DescribeInstanceAttribute", { InstanceId, Attribute: "userData" });
  expect(load(atob(UserData.Value))).toMatchObject({
    users: [{ name: "deploy", ssh_authorized_keys: [expect.stringMatching(/^ssh-rsa AAAA/)] }],
    write_files: [{ content: expect.stringContaining("<h1>Tea &amp; cake</h1>") }],
  });
  const secrets = async () => (await world.call("GET", "/secrets")).json.secrets.map(({ name }) => name);
  expect(await secrets()).toContain(site.private_key_secret);

  const refused = await world.call("DELETE", `/stacks/network/${(await world.show("network")).id}`);
  expect([refused.status, refused.json.explanation]).toEqual([409, expect.stringMatching(/\bsite\b/)]);
  expect((await world.remove("site")).stack_status).toBe("DELETE_COMPLETE");
  expect((await world.remove("network")).stack_status).toBe("DELETE_COMPLETE");
  expect([await world.leftovers(), await secrets()]).toEqual([[], []]);
});
