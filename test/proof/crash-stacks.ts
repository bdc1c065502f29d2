import { signalResource } from "../../shared/engine/signals.ts";
import type { Bundle } from "../../shared/template/bundle.ts";
import { type Plain, toValue } from "../../shared/template/value.ts";
import { bundleOf, type Rig } from "./rig.ts";

/** One stack at three points of its life. */
export interface Story {
  readonly first: Bundle;
  /** Replaces some resources. */
  readonly second: Bundle;
  /** Replaces some too, and then fails. */
  readonly doomed: Bundle;
  /** What its servers do meanwhile. */
  readonly guest?: (rig: Rig) => Promise<void>;
}

const ref = (name: string) => ({ get_resource: name });

function failure(after: string[]) {
  return { failure: { type: "OS::Heat::TestResource", depends_on: after, properties: { fail: true } } };
}

export function serverTemplate(version: number, extra = {}) {
  const networks = [{ port: ref("port") }];
  const member = { type: "OS::Neutron::Port", properties: { network: ref("net") } };
  return {
    heat_template_version: "2018-08-31",
    resources: {
      net: { type: "OS::Neutron::Net" },
      subnet: { type: "OS::Neutron::Subnet", properties: { network: ref("net"), cidr: "10.0.0.0/24" } },
      router: { type: "OS::Neutron::Router", properties: { external_gateway_info: { network: "public" } } },
      link: { type: "OS::Neutron::RouterInterface", properties: { router: ref("router"), subnet: ref("subnet") } },
      port: member,
      server: {
        type: "OS::Nova::Server",
        properties: { image: "linux", flavor: "m1.small", networks, user_data_format: "RAW", user_data: `v${version}` },
      },
      volume: { type: "OS::Cinder::Volume", properties: { size: 1 } },
      attachment: {
        type: "OS::Cinder::VolumeAttachment",
        properties: { instance_uuid: ref("server"), volume_id: ref("volume") },
      },
      address: { type: "OS::Neutron::FloatingIP", properties: { floating_network: "public", port_id: ref("port") } },
      group: {
        type: "OS::Heat::ResourceGroup",
        depends_on: "subnet",
        properties: { count: version + 1, resource_def: member },
      },
      ...extra,
    },
  };
}

export const SERVER: Story = {
  first: bundleOf(serverTemplate(1)),
  second: bundleOf(serverTemplate(2)),
  doomed: bundleOf(serverTemplate(3, failure(["attachment", "group"]))),
};

function serviceTemplate(version: number, extra = {}) {
  const octavia = (type: string, properties: Record<string, Plain>) => ({ type: `OS::Octavia::${type}`, properties });
  return {
    heat_template_version: "2018-08-31",
    resources: {
      net: { type: "OS::Neutron::Net" },
      subnet: { type: "OS::Neutron::Subnet", properties: { network: ref("net"), cidr: "10.0.0.0/24" } },
      balancer: octavia("LoadBalancer", { vip_subnet: ref("subnet") }),
      listener: octavia("Listener", { loadbalancer: ref("balancer"), protocol: "TCP", protocol_port: 80 }),
      pool: octavia("Pool", { listener: ref("listener"), protocol: "TCP", lb_algorithm: "ROUND_ROBIN" }),
      member: octavia("PoolMember", { pool: ref("pool"), address: "10.0.0.9", protocol_port: 8080 + version }),
      bucket: { type: "OS::Swift::Container", properties: { name: `site${version}`, "X-Container-Read": ".r:*" } },
      group: {
        type: "OS::Heat::AutoScalingGroup",
        properties: {
          min_size: version,
          max_size: 3,
          resource: { type: "OS::Cinder::Volume", properties: { size: 1 } },
        },
      },
      handle: { type: "OS::Heat::WaitConditionHandle" },
      wait: {
        type: "OS::Heat::WaitCondition",
        depends_on: "member",
        properties: { handle: ref("handle"), timeout: 3000 },
      },
      ...extra,
    },
  };
}

/** Like `curl --retry`, it sends the signal until one is stored. */
async function signalWhenAwaited(rig: Rig): Promise<void> {
  for (;;) {
    await rig.timeline.sleep(7000);
    for (const [id, { tables }] of rig.store.states) {
      const [handle, wait] = ["handle", "wait"].map((name) =>
        [...tables.resources.values()].find((one) => one.name === name),
      );
      if (handle?.signals?.size) return;
      if (!handle || wait?.status !== "IN_PROGRESS") continue;
      await rig.invoke("api", (ports) => signalResource(ports, id, handle.uid, toValue({ id: "web" })));
    }
  }
}

export const SERVICE: Story = {
  first: bundleOf(serviceTemplate(1)),
  second: bundleOf(serviceTemplate(2)),
  doomed: bundleOf(serviceTemplate(3, failure(["member", "bucket", "group"]))),
  guest: signalWhenAwaited,
};
