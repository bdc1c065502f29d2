import {
  DATA,
  fields,
  nodeType,
  operations,
  plugins,
  prefixed,
  ROOT,
  relationshipType,
  type Section,
  words,
  workflows,
} from "./notation.ts";
import { TOP_LEVEL, utilitiesDataTypes } from "./utilities-data.ts";
import { otherTypes, RESOURCES } from "./utilities-other.ts";

const PROXY = "cfy_util.cloudify_deployment_proxy.tasks";
const CONFIGURATION = "configuration.cloudify_configuration.tasks";
const KEYS = "keys.cloudify_ssh_key.operations";
const REST = "rest.cloudify_rest.tasks";

const allFive = (task: string): string =>
  words("create configure start stop delete")
    .map((operation) => `${operation}=${task}`)
    .join(" ");

const restType = (task: string, inputs: Section): Section =>
  nodeType(
    ROOT,
    fields("port:integer ssl:boolean cert? timeout?", {
      hosts: [],
      host: [],
      port: -1,
      ssl: false,
      verify: true,
      cert: null,
      timeout: null,
      proxies: {},
      params: {},
    }),
    operations(REST, allFive(task), fields("", inputs)),
  );

const mainTypes = (): Section => ({
  DeploymentProxy: nodeType(
    ROOT,
    {
      ...fields(`resource_config:${DATA}.DeploymentProxy`, {
        resource_config: {},
        client: {},
        plugins: [],
        secrets: {},
      }),
      ...TOP_LEVEL.proxy,
    },
    {
      ...operations(PROXY, "create=upload_blueprint configure=create_deployment delete=delete_deployment"),
      ...operations(
        PROXY,
        "start=execute_start",
        fields("workflow_id:string timeout:integer interval:integer", {
          workflow_id: "install",
          timeout: 1800,
          interval: 10,
        }),
      ),
      ...operations(PROXY, "stop=execute_start", fields("", { workflow_id: "uninstall" })),
    },
  ),
  NodeInstanceProxy: nodeType("cloudify.nodes.DeploymentProxy", {
    ...fields(`resource_config:${DATA}.NodeInstanceProxy`, { resource_config: {} }),
    ...TOP_LEVEL.instanceProxy,
  }),
  "CloudInit.CloudConfig": nodeType(
    ROOT,
    fields("", { header: "#cloud-config", encode_base64: false, resource_config: {} }),
    operations("cloudinit.cloudify_cloudinit.tasks", "create=update configure=update start=update stop=update delete"),
  ),
  ConfigurationLoader: nodeType(
    "cloudify.nodes.ApplicationServer",
    fields("", { parameters_json: "" }),
    operations(
      CONFIGURATION,
      "configure=load_configuration",
      fields("", { parameters: { get_property: ["SELF", "parameters_json"] }, merge_dicts: false }),
    ),
  ),
  "keys.RSAKey": nodeType(
    ROOT,
    {
      ...fields(`use_secret_store:boolean use_secrets_if_exist:boolean resource_config:${DATA}.key`, {
        use_secret_store: true,
        use_secrets_if_exist: false,
      }),
      ...TOP_LEVEL.key,
    },
    {
      ...operations(
        KEYS,
        "create",
        fields("store_public_key_material:boolean store_private_key_material:boolean", {
          store_public_key_material: true,
          store_private_key_material: false,
        }),
      ),
      ...operations(KEYS, "delete"),
    },
  ),
  "terminal.Raw": nodeType(
    ROOT,
    fields(`terminal_auth:${DATA}.terminal_auth`),
    operations("terminal.cloudify_terminal.tasks", allFive("run")),
  ),
  File: nodeType(
    ROOT,
    { ...fields(`resource_config:${DATA}.File`), ...TOP_LEVEL.file },
    operations("cfy_files.cloudify_files.tasks", "create delete"),
  ),
  "rest.Requests": restType("execute", {
    params: {},
    template_file: "",
    save_path: false,
    prerender: false,
    remove_calls: false,
    force_rerun: false,
    retry_count: 1,
    retry_sleep: 15,
  }),
  "rest.BunchRequests": restType("bunch_execute", { auth: {}, templates: {} }),
});

export const utilitiesPlugin = (): Section => ({
  plugins: plugins(`cfy_util cfy_files cfy_ftp cloudify_custom_workflow cloudify_hooks_workflow cloudinit configuration
    keys suspend terminal rest scalelist secrets lifecycle_operations resources iso`),
  data_types: utilitiesDataTypes(),
  node_types: {
    ...prefixed("cloudify.nodes.", { ...mainTypes(), ...otherTypes() }),
    configuration_loader: nodeType("cloudify.nodes.ConfigurationLoader"),
    "cloudify.keys.nodes.RSAKey": nodeType("cloudify.nodes.keys.RSAKey"),
    "cloudify.terminal.raw": nodeType("cloudify.nodes.terminal.Raw"),
    "cloudify.rest.Requests": nodeType("cloudify.nodes.rest.Requests"),
    "cloudify.rest.BunchRequests": nodeType("cloudify.nodes.rest.BunchRequests"),
  },
  relationships: {
    "cloudify.relationships.load_from_config": relationshipType("cloudify.relationships.depends_on", {
      target: operations(
        CONFIGURATION,
        "preconfigure=load_configuration_to_runtime_properties",
        fields("", { source_config: { get_attribute: ["TARGET", "params"] } }),
      ),
    }),
    load_from_config: relationshipType("cloudify.relationships.load_from_config"),
    "cloudify.relationships.resources.reserve_list_item": relationshipType("cloudify.relationships.connected_to", {
      target: operations(RESOURCES, "preconfigure=reserve_list_item unlink=return_list_item"),
    }),
  },
  workflows: workflows(
    "cfy_util",
    `configuration_update suspend resume statistics backup restore remove_backup
    scaleuplist scaledownlist update_operation_filtered hook_workflow_run_filtered hook_workflow_rest
    hook_workflow_terminal alt_start alt_stop alt_precreate alt_create alt_configure alt_poststart alt_prestop alt_delete
    alt_postdelete rollback_deprecated batch_deploy_and_install batch_deploy batch_install`,
  ),
});
