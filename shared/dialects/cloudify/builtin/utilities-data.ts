import { DATA, dataType, fields, prefixed, type Section } from "./notation.ts";

const KEY = `key_name:string? algorithm:string? bits:integer? comment:string? passphrase:string? openssh_format:boolean?
  public_key_path:string? private_key_path:string? unvalidated?`;
// Either place may give the first four, so it is resourceConfig() that requires them.
const FILE = `resource_path:string? file_path:string? owner:string? mode:integer? template_variables? use_sudo:boolean?
  allow_failure:boolean?`;
const DEPLOYMENT = "external_resource? id:string? inputs? outputs? all_outputs:boolean? logs?";
const PROXY = `blueprint:${DATA}.Blueprint deployment:${DATA}.Deployment`;
const PROXY_DEFAULTS = { executions_start_args: {}, reexecute: false };

/** The fields of `resource_config` again, as properties. They have no defaults, which would hide what it says. */
export const TOP_LEVEL = {
  key: fields(KEY),
  file: fields(FILE),
  proxy: fields(
    `blueprint:${DATA}.top_level.Blueprint? deployment:${DATA}.top_level.Deployment? reexecute? executions_start_args?`,
  ),
  instanceProxy: fields(`node_instance:${DATA}.top_level.NodeInstance?`),
};

export const utilitiesDataTypes = (): Section =>
  prefixed(`${DATA}.`, {
    Deployment: dataType(DEPLOYMENT, { external_resource: false, inputs: {}, all_outputs: true }),
    "top_level.Deployment": dataType(DEPLOYMENT),
    "top_level.NodeInstance": dataType("node:dict? id:string?"),
    // It may be given at the top level instead, so it is resourceConfig() that requires it.
    Node: dataType("id:string?"),
    NodeInstance: dataType(`node:${DATA}.Node? id:string?`),
    DeploymentProxy: dataType(PROXY, PROXY_DEFAULTS),
    NodeInstanceProxy: dataType(`${PROXY} node_instance:${DATA}.NodeInstance?`, PROXY_DEFAULTS),
    key: dataType(KEY, { public_key_path: "~/.ssh/id_rsa.pub", algorithm: "RSA", bits: 2048 }),
    File: dataType(FILE, { use_sudo: false, allow_failure: false }),
    ftp_auth: dataType("", { user: "", password: "", ip: "", port: 21, ignore_host: false, tls: false }),
    terminal_auth: dataType("host_key:string?", {
      user: "",
      password: "",
      ip: "",
      key_content: "",
      port: 22,
      store_logs: false,
      promt_check: [],
      warnings: [],
      errors: [],
      criticals: [],
      exit_command: "exit",
      smart_device: false,
    }),
  });
