import { expect, test } from "vitest";
import { refusalOf, shownOf, userDataOf } from "../support/boot.ts";
import { expectCleanDelete, succeeds } from "../support/cloud.ts";
import { attr, hot, outputs, ref, server, webResources } from "../support/templates.ts";
import { FLAVOR, PROFILE, startWorld } from "../support/world.ts";
import { instanceOf, interfaceOf, network } from "./templates.ts";

const environment = { resource_registry: { "OS::Nova::Server": "IBM::EC2::Server" } };
const authorTags = ({ Tags }) =>
  Object.fromEntries(Tags.filter(({ Key }) => !Key.startsWith("hearth:")).map(({ Key, Value }) => [Key, Value]));

test("ec2_properties gives extras and tags from both places, and its credentials go nowhere", async () => {
  const world = await startWorld();
  const template = (more: object) => {
    const metadata = { role: "nat", ec2_properties: { secret_key: "hush-1", ...more } };
    const own = {
      size: 1,
      ec2_properties: { subnet_id: ref("subnet"), access_id: "hush-2", team: "a" },
      azure_properties: { password: "hush-3" },
    };
    return hot(
      { ...network(), vm: server({ name: "vm", metadata }, { metadata: own }) },
      outputs({ id: ref("vm"), show: attr("vm", "show") }),
    );
  };
  const { id, show } = (await succeeds(world.create("s", template({ team: "b", disable_source_dest_check: "True" }))))
    .outputs;
  const instance = await instanceOf(world, id);
  const nic = () => interfaceOf(world, instance.NetworkInterfaces[0].NetworkInterfaceId);
  expect(await nic()).toMatchObject({ PrivateIpAddress: "10.0.0.4", SourceDestCheck: false });
  expect(authorTags(instance)).toEqual({ Name: "vm", role: "nat", team: "b" });
  const userData = await userDataOf(world, id);
  expect(userData).toContain("cfn-init-data");
  expect([userData, JSON.stringify(show), await shownOf(world, "s", ["vm"])].join()).not.toContain("hush");

  await succeeds(world.update("s", template({})));
  expect((await nic()).SourceDestCheck).toBe(true);
  expect(authorTags(await instanceOf(world, id))).toEqual({ Name: "vm", role: "nat", team: "a" });
  await expectCleanDelete(world, "s");
});

test("through IBM's registry, a server has IBM's attributes and defaults", async () => {
  const world = await startWorld();
  await world.call("PUT", "/profile", { ...PROFILE, allow_imdsv1: true });
  const names =
    "accessIPv4 accessIPv6 addresses first_address id instance_name name networks private_dns_name public_dns_name public_ip_address show";
  const properties = {
    name: "web",
    config_drive: "a-volume",
    metadata: { ports: [80] },
    networks: [{ port: ref("port") }],
  };
  const template = (more: object = {}) =>
    hot(
      {
        ...webResources(),
        net: { type: "OS::Neutron::Net", properties: { name: "private" } },
        server: server({ ...properties, ...more }),
      },
      outputs(Object.fromEntries(names.split(" ").map((name) => [name, attr("server", name)]))),
    );
  const out = (await succeeds(world.create("s", template(), { environment }))).outputs;
  const instance = await instanceOf(world, out.id);
  const { NetworkInterfaceId: port, PrivateIpAddress: fixed } = await interfaceOf(
    world,
    instance.NetworkInterfaces[0].NetworkInterfaceId,
  );
  const [{ PublicIp: floating }] = (await world.ec2("DescribeAddresses", {})).Addresses;
  expect(instance.MetadataOptions.HttpTokens).toBe("optional");
  expect(out).toMatchObject({
    accessIPv4: "",
    accessIPv6: "",
    addresses: { private: [{ addr: fixed, port }, { addr: floating }] },
    first_address: fixed,
    id: instance.InstanceId,
    instance_name: instance.InstanceId,
    name: "web",
    networks: { private: [fixed, floating] },
    private_dns_name: instance.PrivateDnsName,
    public_dns_name: instance.PublicDnsName ?? "",
    public_ip_address: floating,
    show: {
      id: out.id,
      image: { id: instance.ImageId },
      flavor: { original_name: FLAVOR },
      metadata: { ports: "[80]" },
    },
  });

  const { json } = await world.call("PUT", `${world.path("s")}/preview`, {
    template: template({ image: instance.ImageId }),
    environment,
  });
  expect(json.resource_changes.replaced.map((one) => one.resource_name)).toEqual(["server"]);
  await expectCleanDelete(world, "s");
});

test("what breaks a constraint is refused, and what will not carry over is named", async () => {
  const world = await startWorld();
  const message = await refusalOf(
    world,
    hot({
      fits: server({ metadata: { ["k".repeat(255)]: "🔥".repeat(255) } }),
      key: server({ metadata: { ["k".repeat(256)]: "" } }),
      json: server({ metadata: { list: ["v".repeat(252)] } }),
      extra: server({ metadata: { ec2_properties: { disable_source_dest_check: "perhaps" } } }),
      file: server({ personality: { "/etc/a": [] } }),
    }),
  );
  expect(message).not.toContain('"fits"');
  for (const cause of [
    '"key": A key of metadata',
    '"json": The value of metadata.list',
    "ec2_properties.disable_source_dest_check must be true or false",
    "personality must be text",
  ])
    expect(message).toContain(cause);

  const user_data =
    "#!/bin/sh\ncurl 169.254.169.254/openstack/latest 169.254.169.254/latest/meta-data\nifup eth1; mkfs /dev/vdb";
  const vm = server({
    user_data,
    config_drive: true,
    diskConfig: "AUTO",
    reservation_id: "r",
    scheduler_hints: "same_host=a",
    software_config_transport: "ZAQAR_MESSAGE",
  });
  const { text } = await world.call("POST", "/validate", { template: hot({ vm }) });
  for (const name of [
    "/openstack",
    "allow_imdsv1",
    "eth0",
    "/dev/vdX",
    "config_drive",
    "diskConfig",
    "reservation_id",
    "same_host",
    "software_config_transport",
  ])
    expect(text).toContain(name);
});
