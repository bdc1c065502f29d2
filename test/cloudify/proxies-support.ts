import { zipSync } from "fflate";
import { createTarGzip } from "nanotar";

type Files = Record<string, string | object | Uint8Array>;

const bytesOf = (content: Files[string]) =>
  content instanceof Uint8Array
    ? content
    : Buffer.from(typeof content === "string" ? content : JSON.stringify(content));

export const zip = (files: Files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytesOf(content)]))));

export const tarGzip = async (files: Files) =>
  Buffer.from(await createTarGzip(Object.entries(files).map(([name, content]) => ({ name, data: bytesOf(content) }))));

export const values = (entries: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(entries).map(([name, value]) => [name, { value }]));

export const blueprint = (node_templates: object, outputs: Record<string, unknown> = {}, rest: object = {}) => ({
  tosca_definitions_version: "cloudify_dsl_1_3",
  imports: ["cloudify/types/types.yaml", "plugin:cloudify-utilities-plugin"],
  node_templates,
  outputs: values(outputs),
  ...rest,
});

export const node = (type: string, resource_config: object, properties: object = {}, rest: object = {}) => ({
  type: `cloudify.nodes.${type}`,
  properties: { resource_config, ...properties },
  ...rest,
});

/** A node that deploys `child.zip`. */
export const deploying = (type: string, deployment: object, properties: object = {}, rest: object = {}) =>
  node(type, { blueprint: { blueprint_archive: "child.zip" }, deployment }, properties, rest);

export const withChild = (template: object) => ({
  files: { "child.zip": zip({ "child-main/blueprint.yaml": template }).toString("base64") },
});
