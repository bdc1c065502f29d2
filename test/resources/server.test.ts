import { gunzipSync } from "node:zlib";
import { load } from "js-yaml";
import { afterAll, beforeAll, expect, test } from "vitest";
import { World } from "../support/world.ts";
import { attr, deploy, hot, instanceOf, interfaceOf, network, ref, server } from "./templates.ts";

let world: World;
let stacks = 0;
beforeAll(async () => {
  world = await World.start();
});
afterAll(() => world.close());

async function launched(resource: object) {
  const { id } = await deploy(world, hot({ vm: resource }, { id: ref("vm") }), `s${stacks++}`);
  const { UserData } = await world.ec2("DescribeInstanceAttribute", { InstanceId: id, Attribute: "userData" });
  return { ...(await instanceOf(world, id)), userData: Buffer.from(UserData?.Value ?? "", "base64") };
}

test("the image, flavor, key, zone, name and metadata reach the instance", async () => {
  await world.ec2("CreateKeyPair", { KeyName: "mine" });
  const metadata = { role: "web", ports: [80, 443], "aws:reserved": "x", ec2_properties: { secret_key: "hush" } };
  const instance = await launched(
    server({ name: "web 1", key_name: "mine", availability_zone: "us-east-1b", metadata, tags: ["blue"] }),
  );
  expect(instance).toMatchObject({
    ImageId: await world.imageId(),
    InstanceType: "t3.small",
    KeyName: "mine",
  });
  expect((await interfaceOf(world, instance.NetworkInterfaces[0].NetworkInterfaceId)).AvailabilityZone).toBe(
    "us-east-1b",
  );
  const tags = instance.Tags.filter(({ Key }) => !Key.startsWith("hearth:")).map(
    ({ Key, Value }) => `${Key}=${Value ?? ""}`,
  );
  expect(tags.sort()).toEqual(["Name=web 1", "blue=", "ports=[80, 443]", "role=web"]);
  const { Volumes } = await world.ec2("DescribeVolumes", { VolumeIds: [instance.BlockDeviceMappings[0].Ebs.VolumeId] });
  expect(Volumes[0].Size).toBe(20);
  expect(instance.userData).toHaveLength(0);
});

test("a server that names no network has its address under any network's name, and no other server does", async () => {
  const template = hot(
    { ...network(), vm: server(), placed: server({ networks: [{ network: ref("net") }] }) },
    {
      first: attr("vm", "first_address"),
      found: [attr("vm", "networks", "private", 0), attr("vm", "addresses", "other", 0, "addr")],
      astray: attr("placed", "networks", "other"),
    },
  );
  const { first, found, astray } = await deploy(world, template, "unnamed");
  expect([found, astray]).toEqual([[expect.stringMatching(/^172\./), first], null]);
});

test("RAW user data goes as it is, and is compressed only past 16 KiB", async () => {
  const script = (bytes) => "#!/bin/sh\n".padEnd(bytes, "#");
  const raw = async (user_data) => (await launched(server({ user_data, user_data_format: "RAW" }))).userData;
  expect(String(await raw(script(16_384)))).toBe(script(16_384));
  expect(String(gunzipSync(await raw(script(16_385))))).toBe(script(16_385));
});

test("by default, user data is saved beside the resource's metadata, and run", async () => {
  const user_data = "#!/bin/bash\r\necho 'é: \u{1F525}'\n\tdone  ";
  const { userData } = await launched({ ...server({ user_data, admin_pass: "a: b" }), metadata: { size: 1 } });
  expect(String(userData)).toMatch(/^#cloud-config\n/);
  expect(load(String(userData))).toMatchObject({
    password: "a: b",
    write_files: [
      { path: "/var/lib/heat-cfntools/cfn-userdata", content: user_data },
      { path: "/var/lib/heat-cfntools/cfn-init-data", content: '{"size": 1}' },
    ],
    runcmd: [["/var/lib/heat-cfntools/cfn-userdata"]],
  });
});

test("a password beside RAW user data makes a MIME message, the same each time", async () => {
  const resource = server({ user_data: "#!/bin/sh\ntrue", user_data_format: "RAW", admin_pass: "1_000" });
  const text = String((await launched(resource)).userData);
  const [, theirs, ours] = text.split(`\n--${/boundary="(.*)"/.exec(text)[1]}`);
  expect(ours).toMatch(/\n\n#cloud-config\n.*\npassword: "1_000"\n/s);
  expect(theirs).toMatch(/\n\n#!\/bin\/sh\ntrue$/);
  expect(String((await launched(resource)).userData)).toBe(text);
});

test("IBM's server takes a subnet, turns the source check off, and has EC2's attributes", async () => {
  const vm = { ...server({ subnet_id: ref("subnet"), disable_source_dest_check: true }), type: "IBM::EC2::Server" };
  const out = await deploy(
    world,
    hot(
      { ...network(), vm },
      {
        id: attr("vm", "id"),
        dns: attr("vm", "private_dns_name"),
        ip: attr("vm", "public_ip_address"),
        first: attr("vm", "first_address"),
      },
    ),
    "ibm",
  );
  const instance = await instanceOf(world, out.id);
  expect(out).toMatchObject({ dns: instance.PrivateDnsName, ip: "", first: "10.0.0.4" });
  expect((await interfaceOf(world, instance.NetworkInterfaces[0].NetworkInterfaceId)).SourceDestCheck).toBe(false);
});
