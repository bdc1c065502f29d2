import {
  COMPUTE,
  dataType,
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

const DATA = "cloudify.datatypes";
const TASKS = "cfy_extensions.cloudify_types";
const SOFTWARE = "cloudify.nodes.SoftwareComponent";
const DEPENDS_ON = "cloudify.relationships.depends_on";
const CLIENT = `client:${DATA}.RemoteCloudifyManagerClient`;

const idle = (names: string): Section => each(names, () => ({}));

const dataTypes = (): Section => ({
  AgentConfig: dataType(`install_method:string service_name:string? network:string? user:string? key:string?
    password:string? port:integer? process_management? min_workers:integer? max_workers:integer? heartbeat?
    disable_requiretty:boolean? env? extra? executable_temp_path:string? log_level:string? log_max_bytes:integer?
    log_max_history:integer?`),
  Blueprint: dataType(
    "external_resource:boolean id:string? main_file_name:string blueprint_archive:string labels:list?",
    { external_resource: false, main_file_name: "blueprint.yaml", blueprint_archive: "" },
  ),
  ComponentDeployment: dataType(
    "external_resource:boolean id:string? inputs:dict logs:boolean? auto_inc_suffix:boolean? labels:list?",
    { external_resource: false, inputs: {} },
  ),
  Component: dataType(`blueprint:${DATA}.Blueprint deployment:${DATA}.ComponentDeployment executions_start_args:dict`, {
    executions_start_args: {},
  }),
  RemoteCloudifyManagerClient: dataType(`host:string? port:integer? protocol:string? api_version:string? headers:dict?
    query_params:dict? cert:string? trust_all:boolean? username:string? password:string? token:string? tenant:string?`),
  SharedResourceDeployment: dataType("id:string"),
  SharedResource: dataType(`deployment:${DATA}.SharedResourceDeployment`),
});

const uploading = (config: string): Section =>
  fields(
    `resource_config:${DATA}.${config} ${CLIENT} plugins:dict secrets:dict`,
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
  Component: nodeType(ROOT, uploading("Component"), {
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
    fields(`resource_config:${DATA}.SharedResource ${CLIENT}`, idle("resource_config client")),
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

function policyTypes(): Section {
  const common = {
    policy_operates_on_group: false,
    is_node_started_before_workflow: true,
    interval_between_workflows: 300,
  };
  const threshold = { ...common, service: "service", upper_bound: true, stability_time: 0 };
  return {
    host_failure: { source: "built in", properties: fields("", { ...common, service: ["service"] }) },
    threshold: { source: "built in", properties: fields("threshold", threshold) },
    ewma_stabilized: { source: "built in", properties: fields("threshold", { ...threshold, ewma_timeless_r: 0.5 }) },
  };
}

/** What `cloudify/types/types.yaml` defines, without the operations that no install or uninstall runs. */
export const baseTypes = (): Section => ({
  plugins: { ...plugins("cfy_extensions agent default_workflows"), ...plugins("script", "host_agent") },
  data_types: prefixed(`${DATA}.`, dataTypes()),
  node_types: prefixed("cloudify.nodes.", nodeTypes()),
  relationships: prefixed("cloudify.relationships.", relationships()),
  workflows: workflows(
    "default_workflows",
    `install uninstall reinstall start stop restart check_status check_drift
    execute_operation heal scale install_new_agents validate_agents rollback pull`,
  ),
  policy_types: prefixed("cloudify.policies.types.", policyTypes()),
  policy_triggers: {
    "cloudify.policies.triggers.execute_workflow": {
      source: "built in",
      parameters: fields("workflow", {
        workflow_parameters: {},
        force: false,
        allow_custom_parameters: false,
        socket_timeout: 1000,
        conn_timeout: 1000,
      }),
    },
  },
});
