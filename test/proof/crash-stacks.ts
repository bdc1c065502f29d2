import type { Bundle } from "../../shared/template/bundle.ts";
import { bundleOf } from "./rig.ts";

/** One stack at three points of its life. */
export interface Story {
  readonly first: Bundle;
  /** Replaces some resources. */
  readonly second: Bundle;
  /** Replaces some too, and then fails. */
  readonly doomed: Bundle;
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
