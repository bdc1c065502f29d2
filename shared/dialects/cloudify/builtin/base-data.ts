import { DATA, dataType, prefixed, type Section } from "./notation.ts";

export const baseDataTypes = (): Section =>
  prefixed(`${DATA}.`, {
    AgentConfig: dataType(`install_method:string service_name:string? network:string? user:string? key:string?
    password:string? port:integer? process_management? min_workers:integer? max_workers:integer? heartbeat?
    disable_requiretty:boolean? env? extra? executable_temp_path:string? log_level:string? log_max_bytes:integer?
    log_max_history:integer? host_key:string?`),
    Blueprint: dataType(
      "external_resource:boolean id:string? main_file_name:string blueprint_archive:string labels:list?",
      { external_resource: false, main_file_name: "blueprint.yaml", blueprint_archive: "" },
    ),
    ComponentDeployment: dataType(
      "external_resource:boolean id:string? inputs:dict logs:boolean? auto_inc_suffix:boolean? labels:list?",
      { external_resource: false, inputs: {} },
    ),
    // The same for the top level, where a default would hide what resource_config says.
    "top_level.Blueprint": dataType(
      "external_resource:boolean? id:string? main_file_name:string? blueprint_archive:string? labels:list?",
    ),
    "top_level.ComponentDeployment": dataType(
      "external_resource:boolean? id:string? inputs:dict? logs:boolean? auto_inc_suffix:boolean? labels:list?",
    ),
    Component: dataType(
      `blueprint:${DATA}.Blueprint deployment:${DATA}.ComponentDeployment executions_start_args:dict`,
      {
        executions_start_args: {},
      },
    ),
    RemoteCloudifyManagerClient: dataType(`host:string? port:integer? protocol:string? api_version:string? headers:dict?
    query_params:dict? cert:string? trust_all:boolean? username:string? password:string? token:string? tenant:string?`),
    // It may be given at the top level instead, so it is resourceConfig() that requires it.
    SharedResourceDeployment: dataType("id:string?"),
    SharedResource: dataType(`deployment:${DATA}.SharedResourceDeployment`),
  });
