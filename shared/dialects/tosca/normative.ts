import { type Plain, toValueMap, type ValueMap } from "../../template/value.ts";

type Fields = Readonly<Record<string, Plain>>;

const optional = (type: string, ...constraints: Fields[]): Fields => ({ type, required: false, constraints });
const needed = (type: string, ...constraints: Fields[]): Fields => ({ type, constraints });
const preset = (type: string, value: Plain, ...constraints: Fields[]): Fields => ({
  type,
  default: value,
  constraints,
});
const many = (type: "list" | "map", entry: string, ...constraints: Fields[]): Fields => ({
  ...optional(type, ...constraints),
  entry_schema: entry,
});
const atLeast = (bound: Plain): Fields => ({ greater_or_equal: bound });
const each = (names: string, body: Fields): Fields => Object.fromEntries(names.split(" ").map((name) => [name, body]));
const strings = (names: string): Fields => each(names, optional("string"));
const offers = (type: string, ...sources: string[]): Fields => ({
  type: `tosca.capabilities.${type}`,
  valid_source_types: sources.map((source) => `tosca.nodes.${source}`),
});
const needs = (capability: string, relationship: string, node: string, occurrences?: Plain): Fields => ({
  capability: `tosca.capabilities.${capability}`,
  relationship: `tosca.relationships.${relationship}`,
  node: `tosca.nodes.${node}`,
  occurrences,
});
const hostedOn = (node: string): Fields => ({ host: needs("Container", "HostedOn", node) });
const reaches = (capability: string): Fields => ({ valid_target_types: [`tosca.capabilities.${capability}`] });

const ANY_NUMBER = [0, "UNBOUNDED"];
const SIZE = "scalar-unit.size";
const CREDENTIAL = "tosca.datatypes.Credential";
const PORT = "tosca.datatypes.network.PortDef";
const PORT_SPEC = "tosca.datatypes.network.PortSpec";
export const STANDARD = "tosca.interfaces.node.lifecycle.Standard";
export const CONFIGURE = "tosca.interfaces.relationship.Configure";

/** Keys are "Name" or "Name < Parent", both without the prefix of their kind. */
function family(kind: string, types: Readonly<Record<string, Fields>>): Fields {
  return Object.fromEntries(
    Object.entries(types).map(([heading, body]) => {
      const [name, parent] = heading.split(" < ").map((part) => `tosca.${kind}.${part}`);
      return [name, { derived_from: parent, ...body }];
    }),
  );
}

/** The types of versions 1.0 to 1.3 together. Where their definitions differ, the more lenient one is here. */
export function normativeTypes(): ValueMap {
  return toValueMap({
    data_types: family("datatypes", dataTypes()),
    artifact_types: family("artifacts", artifactTypes()),
    capability_types: family("capabilities", capabilityTypes()),
    interface_types: family("interfaces", {
      Root: {},
      "node.lifecycle.Standard": each("create configure start stop delete", {}),
      "relationship.Configure": {
        ...each("pre_configure_source pre_configure_target post_configure_source post_configure_target", {}),
        ...each("add_target add_source target_changed remove_target remove_source", {}),
      },
    }),
    relationship_types: family("relationships", relationshipTypes()),
    node_types: family("nodes", { ...softwareTypes(), ...infrastructureTypes() }),
    group_types: family("groups", { Root: { interfaces: { Standard: { type: STANDARD } } } }),
    policy_types: family("policies", {
      Root: {},
      ...Object.fromEntries(["Placement", "Scaling", "Update", "Performance", "Monitoring", "Reservation"].map(bare)),
    }),
  });
}

function bare(heading: string): [string, Fields] {
  return [heading, {}];
}

/** Names that later versions gave to the same types. */
export const LATER_NAMES: ReadonlyMap<string, readonly string[]> = new Map([
  ["tosca.nodes.BlockStorage", ["tosca.nodes.Storage.BlockStorage"]],
  ["tosca.nodes.ObjectStorage", ["tosca.nodes.Storage.ObjectStorage"]],
  ["tosca.artifacts.Deployment.Image.VM", ["tosca.artifacts.Deployment.VM"]],
]);

/** What the import `aria-1.0` brings. */
export function ariaTypes(): ValueMap {
  return toValueMap({
    policy_types: {
      "aria.Plugin": {
        _extensions: { shorthand_name: "Plugin" },
        properties: { version: optional("version"), enabled: preset("boolean", true) },
      },
      "aria.Workflow": {
        _extensions: { shorthand_name: "Workflow" },
        properties: { implementation: needed("string") },
      },
      "aria.Scaling": { derived_from: "tosca.policies.Scaling", properties: instanceCounts() },
    },
  });
}

function instanceCounts(): Fields {
  return {
    ...each("min_instances max_instances", preset("integer", 1, atLeast(0))),
    default_instances: optional("integer", atLeast(0)),
  };
}

function identity(): Fields {
  return { ...strings("tosca_id tosca_name"), state: preset("string", "initial") };
}

function dataTypes(): Record<string, Fields> {
  const ports = { in_range: [1, 65535] };
  const addresses = many("list", "string");
  return {
    Root: {},
    json: { derived_from: "string" },
    xml: { derived_from: "string" },
    "Credential < Root": {
      properties: {
        ...strings("protocol token user"),
        token_type: preset("string", "password"),
        keys: many("map", "string"),
      },
    },
    "TimeInterval < Root": { properties: each("start_time end_time", needed("timestamp")) },
    "network.NetworkInfo < Root": { properties: { ...strings("network_name network_id"), addresses } },
    "network.PortInfo < Root": { properties: { ...strings("port_name port_id network_id mac_address"), addresses } },
    "network.PortDef": { derived_from: "integer", constraints: [ports] },
    "network.PortSpec < Root": {
      properties: {
        protocol: preset("string", "tcp", { valid_values: ["udp", "tcp", "igmp"] }),
        ...each("source target", optional(PORT)),
        ...each("source_range target_range", optional("range", ports)),
      },
    },
  };
}

function artifactTypes(): Record<string, Fields> {
  const headings = [
    "Root",
    "File",
    "template",
    "Deployment",
    "Deployment.Image < Deployment",
    "Deployment.Image.Container.Docker < Deployment.Image",
    "Deployment.Image.VM < Deployment.Image",
    "Deployment.Image.VM.ISO < Deployment.Image.VM",
    "Deployment.Image.VM.QCOW2 < Deployment.Image.VM",
    "Implementation",
    "Implementation.Bash < Implementation",
    "Implementation.Python < Implementation",
  ];
  return Object.fromEntries(headings.map(bare));
}

function capabilityTypes(): Record<string, Fields> {
  return {
    Root: {},
    Node: {},
    Attachment: {},
    Network: { properties: strings("name") },
    Storage: { properties: strings("name") },
    "network.Bindable < Node": {},
    "network.Linkable < Node": {},
    Container: {
      properties: {
        ...strings("name"),
        num_cpus: optional("integer", atLeast(1)),
        cpu_frequency: optional("scalar-unit.frequency", atLeast("0.1 GHz")),
        ...each("disk_size mem_size", optional(SIZE, atLeast("0 MB"))),
      },
    },
    "Compute < Container": {},
    "Container.Docker < Container": {
      properties: {
        ...strings("host_id volume_id"),
        version: many("list", "version"),
        publish_all: preset("boolean", false),
        ...each("publish_ports expose_ports", many("list", PORT_SPEC)),
        volumes: many("list", "string"),
      },
    },
    OperatingSystem: { properties: { ...strings("architecture type distribution"), version: optional("version") } },
    Scalable: { properties: instanceCounts() },
    Endpoint: {
      properties: {
        ...strings("url_path port_name"),
        protocol: preset("string", "tcp"),
        port: optional(PORT),
        secure: preset("boolean", false),
        network_name: preset("string", "PRIVATE"),
        initiator: preset("string", "source", { valid_values: ["source", "target", "peer"] }),
        ports: many("map", PORT_SPEC, { min_length: 1 }),
      },
      attributes: strings("ip_address"),
    },
    "Endpoint.Admin < Endpoint": { properties: { secure: preset("boolean", true, { equal: true }) } },
    "Endpoint.Database < Endpoint": {},
    "Endpoint.Public < Endpoint": {
      properties: {
        ...strings("dns_name"),
        network_name: preset("string", "PUBLIC", { equal: "PUBLIC" }),
        floating: preset("boolean", false),
      },
    },
  };
}

function relationshipTypes(): Record<string, Fields> {
  return {
    Root: { attributes: identity(), interfaces: { Configure: { type: CONFIGURE } } },
    DependsOn: reaches("Node"),
    HostedOn: reaches("Container"),
    ConnectsTo: { ...reaches("Endpoint"), properties: { credential: optional(CREDENTIAL) } },
    "RoutesTo < ConnectsTo": {},
    AttachesTo: {
      ...reaches("Attachment"),
      properties: { ...strings("device"), location: needed("string", { min_length: 1 }) },
      attributes: strings("device"),
    },
    "network.LinksTo < DependsOn": reaches("network.Linkable"),
    "network.BindsTo < DependsOn": reaches("network.Bindable"),
  };
}

function softwareTypes(): Record<string, Fields> {
  return {
    Root: {
      attributes: identity(),
      capabilities: { feature: offers("Node") },
      requirements: [{ dependency: needs("Node", "DependsOn", "Root", ANY_NUMBER) }],
      interfaces: { Standard: { type: STANDARD } },
    },
    SoftwareComponent: {
      properties: { component_version: optional("version"), admin_credential: optional(CREDENTIAL) },
      requirements: [hostedOn("Compute")],
    },
    "WebServer < SoftwareComponent": {
      capabilities: {
        data_endpoint: offers("Endpoint"),
        admin_endpoint: offers("Endpoint.Admin"),
        host: offers("Compute", "WebApplication"),
      },
    },
    "WebApplication < SoftwareComponent": {
      properties: strings("context_root"),
      capabilities: { app_endpoint: offers("Endpoint") },
      requirements: [hostedOn("WebServer")],
    },
    "DBMS < SoftwareComponent": {
      properties: { ...strings("root_password"), port: optional("integer") },
      capabilities: { host: offers("Compute", "Database") },
    },
    Database: {
      properties: { ...strings("name user password"), port: optional("integer") },
      capabilities: { database_endpoint: offers("Endpoint.Database") },
      requirements: [hostedOn("DBMS")],
    },
    "Container.Runtime < SoftwareComponent": {
      capabilities: { host: offers("Compute"), scalable: offers("Scalable") },
    },
    "Container.Application": {
      requirements: [
        hostedOn("Root"),
        { storage: needs("Storage", "Root", "Root", ANY_NUMBER) },
        { network: needs("Endpoint", "Root", "Root", ANY_NUMBER) },
      ],
    },
    "Container.Application.Docker < Container.Application": {},
  };
}

function infrastructureTypes(): Record<string, Fields> {
  return {
    "Abstract.Compute": { capabilities: { host: offers("Compute") } },
    "Compute < Abstract.Compute": {
      attributes: {
        ...strings("private_address public_address"),
        networks: many("map", "tosca.datatypes.network.NetworkInfo"),
        ports: many("map", "tosca.datatypes.network.PortInfo"),
      },
      capabilities: {
        os: offers("OperatingSystem"),
        scalable: offers("Scalable"),
        endpoint: offers("Endpoint.Admin"),
        binding: offers("network.Bindable"),
      },
      requirements: [{ local_storage: needs("Attachment", "AttachesTo", "BlockStorage", ANY_NUMBER) }],
    },
    "Abstract.Storage": { properties: { ...strings("name"), size: optional(SIZE, atLeast("0 MB")) } },
    "BlockStorage < Abstract.Storage": {
      properties: { ...strings("volume_id snapshot_id"), size: { ...needed(SIZE, atLeast("1 MB")), required: true } },
      attributes: strings("volume_id"),
      capabilities: { attachment: offers("Attachment") },
    },
    "ObjectStorage < Abstract.Storage": {
      properties: { name: { required: true }, maxsize: optional(SIZE, atLeast("0 GB")) },
      capabilities: { storage_endpoint: offers("Endpoint") },
    },
    LoadBalancer: {
      properties: strings("algorithm"),
      capabilities: { client: offers("Endpoint.Public") },
      requirements: [{ application: needs("Endpoint", "RoutesTo", "Root", ANY_NUMBER) }],
    },
    "network.Network": {
      properties: {
        ...strings("cidr start_ip end_ip gateway_ip network_name network_id"),
        ...strings("segmentation_id network_type physical_network"),
        ip_version: preset("integer", 4, { valid_values: [4, 6] }),
        dhcp_enabled: preset("boolean", true),
      },
      capabilities: { link: offers("network.Linkable") },
    },
    "network.Port": {
      properties: {
        ...strings("ip_address ip_range_start ip_range_end"),
        order: preset("integer", 0, atLeast(0)),
        is_default: preset("boolean", false),
      },
      attributes: strings("ip_address"),
      requirements: [
        { link: needs("network.Linkable", "network.LinksTo", "Root") },
        { binding: needs("network.Bindable", "network.BindsTo", "Root") },
      ],
    },
    "network.FloatingIP": {
      properties: { ...strings("floating_ip_address port_id"), floating_network: needed("string") },
      requirements: [{ link: needs("Node", "network.LinksTo", "network.Port") }],
    },
  };
}
