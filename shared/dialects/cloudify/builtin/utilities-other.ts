import { DATA, fields, nodeType, operations, ROOT, type Section } from "./notation.ts";

export const RESOURCES = "resources.cloudify_resources.tasks";

/** The plugin's less common types. All are valid in a blueprint, but Hearth has tasks only for those of secrets. */
export const otherTypes = (): Section => ({
  ftp: nodeType(
    ROOT,
    fields(`resource_config:${DATA}.ftp_auth`, { raw_files: {}, files: {} }),
    operations("cfy_ftp.cloudify_ftp.tasks", "create delete"),
  ),
  "secrets.Writer": nodeType(
    ROOT,
    fields("do_not_delete:boolean variant:string? separator:string? logs_secrets:boolean? update_if_exists:boolean?", {
      entries: {},
      do_not_delete: false,
      logs_secrets: false,
      update_if_exists: false,
    }),
    operations("secrets.cloudify_secrets.tasks", "create delete"),
  ),
  "secrets.Reader": nodeType(
    ROOT,
    fields("variant:string? separator:string?", { keys: [] }),
    operations("secrets.cloudify_secrets.tasks", "create=read"),
  ),
  "resources.List": nodeType(
    ROOT,
    fields("", { resource_config: [] }),
    operations(RESOURCES, "create=create_list delete=delete_list"),
  ),
  "resources.ListItem": nodeType(ROOT, {}, operations(RESOURCES, "create=create_list_item delete=delete_list_item")),
  "resources.ModifiedIso": nodeType(
    ROOT,
    fields("iso_path:string output_iso_path:string?", { new_directories: [], new_files: [] }),
    operations("iso.cloudify_iso.tasks", "create=modify_iso delete=delete_iso"),
  ),
});
