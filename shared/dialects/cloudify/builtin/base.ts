import { baseDataTypes } from "./base-data.ts";
import { policies } from "./base-policies.ts";
import {
  COMPUTE,
  DATA,
  each,
  fields,
  LIFECYCLE,
  nodeType,
  operations,
  plugins,
  prefixed,
  RELATIONSHIP_LIFECYCLE,
  ROOT,
  relationshipType,
  type Section,
  workflows,
} from "./notation.ts";

const TASKS = "cfy_extensions.cloudify_types";
const SOFTWARE = "cloudify.nodes.SoftwareComponent";
const DEPENDS_ON = "cloudify.relationships.depends_on";
const CLIENT = `client:${DATA}.RemoteCloudifyManagerClient`;
const COMPONENT_TOP_LEVEL = `blueprint:${DATA}.top_level.Blueprint? deployment:${DATA}.top_level.ComponentDeployment?
  executions_start_args:dict?`;

const idle = (names: string): Section => each(names, () => ({}));

const uploading = (config: string, topLevel = ""): Section =>
  fields(
    `resource_config:${DATA}.${config} ${CLIENT} plugins:dict secrets:dict ${topLevel}`,
    idle("resource_config client plugins secrets"),
  );

const nodeTypes = (): Section => ({
  Root: {
    properties: fields("use_external_resource:boolean resource_id?", { use_external_resource: false }),
    interfaces: {
      [LIFECYCLE]: idle("precreate create configure start poststart prestop stop delete postdelete update"),
      "cloudify.interfaces.validation": idle("create delete"),
      "cloudify.interfaces.monitoring": idle("start stop"),
    },
  },
  // Hearth installs no agent, so a Compute has no operations for one.
  Compute: nodeType(
    ROOT,
    fields(`agent_config:${DATA}.AgentConfig`, {
      ip: "",
      os_family: "linux",
      agent_config: { install_method: "remote", port: 22, network: "default" },
      install_agent: "",
      cloudify_agent: {},
    }),
  ),
  Container: nodeType(COMPUTE),
  ...each(
    `Tier Volume ObjectStorage Network Subnet Port Router LoadBalancer VirtualIP SecurityGroup SoftwareComponent Database
    ApplicationModule`,
    () => nodeType(ROOT),
  ),
  ...each("DBMS ApplicationServer MessageBusServer", () => nodeType(SOFTWARE)),
  WebServer: nodeType(SOFTWARE, fields("", { port: 80 })),
  CloudifyManager: nodeType(
    SOFTWARE,
    fields("cloudify_packages", {
      cloudify: {
        resources_prefix: "",
        cloudify_agent: { min_workers: 2, max_workers: 5, remote_execution_port: 22, user: "ubuntu" },
        workflows: { task_retries: -1, task_retry_interval: 30 },
        policy_engine: { start_timeout: 30 },
      },
    }),
  ),
  // A manager does these with scripts on its own disk. Here they are tasks that Hearth lacks, and so refuses by name.
  FileSystem: nodeType(
    ROOT,
    fields("partition_type:integer fs_type:string fs_mount_path:string", { partition_type: 83 }),
    operations(`${TASKS}.file_system`, "configure=mkfs"),
  ),
  Component: nodeType(ROOT, uploading("Component", COMPONENT_TOP_LEVEL), {
    ...operations(`${TASKS}.component`, "create=upload_blueprint configure=create delete"),
    ...operations(
      `${TASKS}.component`,
      "start=execute_start",
      fields("workflow_id:string timeout:integer interval:integer", {
        workflow_id: "install",
        timeout: 1800,
        interval: 1,
      }),
    ),
    ...operations(`${TASKS}.component`, "stop=execute_start", fields("", { workflow_id: "uninstall" })),
  }),
  ServiceComponent: nodeType("cloudify.nodes.Component"),
  SharedResource: nodeType(
    ROOT,
    fields(
      `resource_config:${DATA}.SharedResource deployment:${DATA}.SharedResourceDeployment? ${CLIENT}`,
      idle("resource_config client"),
    ),
    operations(`${TASKS}.shared_resource`, "create=connect_deployment delete=disconnect_deployment"),
  ),
  Blueprint: nodeType(ROOT, uploading("Blueprint"), operations(`${TASKS}.blueprint`, "create=upload delete")),
  PasswordSecret: nodeType(
    ROOT,
    fields(
      `length:integer uppercase:integer lowercase:integer digits:integer symbols:integer secret_name:string?
      use_secret_if_exists:boolean`,
      { length: 8, uppercase: 0, lowercase: 0, digits: 0, symbols: 0, use_secret_if_exists: false },
    ),
    operations(`${TASKS}.password_secret`, "create delete"),
  ),
});

function relationships(): Section {
  const side = { [RELATIONSHIP_LIFECYCLE]: idle("preconfigure postconfigure establish unlink") };
  const target = operations(
    `${TASKS}.shared_resource`,
    "establish=execute_workflow unlink=execute_workflow",
    fields("workflow_id:string parameters:dict timeout:integer", { parameters: {}, timeout: 10 }),
  );
  return {
    depends_on: {
      properties: fields("", { connection_type: "all_to_all" }),
      source_interfaces: side,
      target_interfaces: side,
    },
    ...each("connected_to contained_in", () => relationshipType(DEPENDS_ON)),
    depends_on_lifecycle_operation: { derived_from: DEPENDS_ON, properties: fields("operation:string") },
    depends_on_shared_resource: relationshipType(DEPENDS_ON, { target }),
    connected_to_shared_resource: relationshipType("cloudify.relationships.connected_to", { target }),
    file_system_depends_on_volume: relationshipType(DEPENDS_ON, {
      source: operations(`${TASKS}.file_system`, "preconfigure=fdisk"),
    }),
    file_system_contained_in_compute: relationshipType("cloudify.relationships.contained_in", {
      source: operations(`${TASKS}.file_system`, "establish=mount unlink=unmount"),
    }),
  };
}

/** What `cloudify/types/types.yaml` defines, without the operations that no install or uninstall runs. */
export const baseTypes = (): Section => ({
  plugins: { ...plugins("cfy_extensions agent default_workflows"), ...plugins("script", "host_agent") },
  data_types: baseDataTypes(),
  node_types: prefixed("cloudify.nodes.", nodeTypes()),
  relationships: prefixed("cloudify.relationships.", relationships()),
  workflows: workflows(
    "default_workflows",
    `install uninstall reinstall start stop restart check_status check_drift
    execute_operation heal scale install_new_agents validate_agents rollback pull`,
  ),
  ...policies(),
});
