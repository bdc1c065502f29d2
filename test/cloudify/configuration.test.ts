import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../cli/support.ts";
import { startSshServer } from "../support/ssh-server.ts";
import { startWorld, type World } from "../support/world.ts";

const LIFECYCLE = "cloudify.interfaces.lifecycle";

const blueprint = (sections: object) => ({
  tosca_definitions_version: "cloudify_dsl_1_4",
  imports: ["cloudify/types/types.yaml", "plugin:cloudify-utilities-plugin"],
  ...sections,
});
const attribute = (...path: string[]) => ({ value: { get_attribute: path } });
const cloudConfig = (properties: object, more = {}) => ({
  type: "cloudify.nodes.CloudInit.CloudConfig",
  properties,
  ...more,
});
const packaged = (resource_name: string, template_variables?: object) => ({
  path: `/etc/${resource_name}`,
  content: { resource_type: "file_resource", resource_name, template_variables },
});

async function refusal(world: World, sections: object, files = {}) {
  const reply = await world.call("POST", "/stacks", { stack_name: "bad", template: blueprint(sections), files });
  expect(reply.status).toBe(400);
  return reply.json.error.message;
}

test("a CloudConfig layers its inputs, takes in packaged files, and masks a secret even in base64", async () => {
  const world = await startWorld();
  const files = { "motd.j2": "Hello {{ name }}\nfrom {{ ctx.node.id }}\n", "raw.conf": "{{ kept }}\n" };
  const template = blueprint({
    inputs: { password: { hidden: true, default: "correct-horse" } },
    node_templates: {
      boot: cloudConfig(
        { resource_config: { users: [{ name: "deploy" }], packages: ["old"], ssh_pwauth: "no", umask: "022" } },
        {
          interfaces: {
            [LIFECYCLE]: {
              create: { inputs: { resource_config: { packages: ["nginx"] } } },
              start: {
                inputs: {
                  resource_config: { write_files: [packaged("motd.j2", { name: "Zoë" }), packaged("raw.conf")] },
                },
              },
            },
          },
        },
      ),
      encoded: cloudConfig({ header: "", encode_base64: true, resource_config: { timezone: "UTC" } }),
      secret: cloudConfig({ encode_base64: true, resource_config: { password: { get_input: "password" } } }),
    },
    outputs: {
      text: attribute("boot", "cloud_config"),
      json: attribute("boot", "json_config"),
      encoded: attribute("encoded", "cloud_config"),
    },
  });
  const { outputs } = await world.create("boot", template, { files });
  expect(outputs.text).toBe(`#cloud-config
users:
- name: deploy
packages:
- nginx
ssh_pwauth: 'no'
umask: '022'
write_files:
- path: '/etc/motd.j2'
  content: |-
    Hello Zoë
    from boot
- path: '/etc/raw.conf'
  content: |
    {{ kept }}
`);
  expect(JSON.parse(outputs.json)).toEqual(load(outputs.text));
  expect(atob(outputs.encoded)).toBe("timezone: UTC\n");
  const { resource } = (await world.call("GET", `${world.path("boot")}/resources/secret`)).json;
  expect(resource.attributes).toMatchObject({
    cloud_config: "******",
    json_config: "******",
    resource_config: "******",
  });
  expect((await world.remove("boot")).stack_status).toBe("DELETE_COMPLETE");

  const faulty = {
    listed: cloudConfig({ resource_config: ["packages"] }),
    absent: cloudConfig({ resource_config: { write_files: [packaged("absent.txt")] } }),
    broken: cloudConfig({ resource_config: { write_files: [packaged("broken.j2", { a: 1 })] } }),
  };
  const message = await refusal(world, { node_templates: faulty }, { "broken.j2": "fine\n{% if %}" });
  expect(message).toContain("resource_config must be a map, not a list");
  expect(message).toContain('"absent.txt", which is not in the package');
  expect(message).toContain("broken.j2, line 2");
});

const DEVICE = {
  derived_from: "cloudify.nodes.Root",
  properties: { params_list: { default: [] }, params: { default: {} } },
};
const loadsFrom = (target: string) => ({ type: "load_from_config", target });

test("a change of parameters runs update on just the nodes that list them", async () => {
  const [world, ssh, folder] = [await startWorld(), await startSshServer(), folderWith({ history: "" })];
  onTestFinished(() => ssh.close());
  const files = {
    "note.sh": `echo "[\\"$label\\", $params]" >> ${folder}/history\ncase $params in *'"mtu": 0'*) exit 3; esac\n`,
  };
  const device = (name: string, properties: object, operations: string[]) => ({
    type: "device",
    properties,
    interfaces: {
      [LIFECYCLE]: Object.fromEntries(
        operations.map((operation) => [
          operation,
          {
            implementation: "note.sh",
            max_retries: 0,
            inputs: { label: `${name} ${operation}`, params: { get_attribute: ["SELF", "params"] } },
          },
        ]),
      ),
    },
    relationships: [{ type: "cloudify.relationships.contained_in", target: "host" }, loadsFrom("configuration")],
  });
  const template = blueprint({
    inputs: { parameters: {} },
    node_types: { device: DEVICE },
    node_templates: {
      host: {
        type: "cloudify.nodes.Compute",
        properties: { ip: "127.0.0.1", agent_config: { user: ssh.user, key: ssh.key, port: ssh.port } },
      },
      configuration: { type: "configuration_loader", properties: { parameters_json: { get_input: "parameters" } } },
      router: device("router", { params_list: ["mtu", "dns"] }, ["configure", "update", "delete"]),
      gateway: device("gateway", { params_list: ["mtu", "ntp"], params: { mtu: 576 } }, ["update"]),
    },
    outputs: { gateway: attribute("gateway", "params") },
  });
  let read = 0;
  const newRuns = () => {
    const lines = readFileSync(join(folder, "history"), "utf8").split("\n").slice(read, -1);
    read += lines.length;
    return lines.map((line) => JSON.parse(line));
  };
  const update = async (parameters: object) =>
    (await world.patch("net", { parameters: { parameters }, disable_rollback: true })).stack_status;

  const parameters = { parameters: { mtu: 1500, dns: "a", ntp: "b", unused: 1 } };
  const { outputs } = await world.create("net", template, { files, parameters });
  const first = { mtu: 1500, dns: "a", old_params: { old_params: {} }, diff_params: ["mtu", "dns"] };
  expect(newRuns()).toEqual([["router configure", first]]);
  expect(outputs.gateway).toMatchObject({ mtu: 576, ntp: "b", diff_params: ["mtu", "ntp"] });

  expect(await update({ mtu: 0, dns: "a", ntp: "b" })).toBe("UPDATE_FAILED");
  expect(newRuns().map(([label]) => label)).toEqual(["router update"]);

  expect(await update({ mtu: 9000, ntp: "b" })).toBe("UPDATE_COMPLETE");
  const second = { mtu: 9000, old_params: { ...first, old_params: {} }, diff_params: ["mtu", "dns"] };
  expect(newRuns()).toEqual([["router update", second]]);

  expect(await update({ mtu: 9000, ntp: "b", unused: 2 })).toBe("UPDATE_COMPLETE");
  expect(await update({ mtu: 9000, ntp: "b", unused: 2 })).toBe("UPDATE_COMPLETE");
  expect(newRuns()).toEqual([]);

  expect((await world.remove("net")).stack_status).toBe("DELETE_COMPLETE");
  expect(newRuns()).toEqual([["router delete", second]]);
});

test("a loader reads JSON, merges, keeps a replaced secret masked, and says what it cannot load", async () => {
  const world = await startWorld();
  const implementation = "configuration.cloudify_configuration.tasks.load_configuration";
  const loader = (parameters_json, more = {}) => ({
    type: "cloudify.nodes.ConfigurationLoader",
    properties: { parameters_json },
    ...more,
  });
  const template = (login) =>
    blueprint({
      inputs: { secret: { hidden: true } },
      node_types: { device: DEVICE },
      node_templates: {
        merged: loader('{"link": {"mtu": 9000}}', {
          interfaces: {
            [LIFECYCLE]: {
              create: { implementation, inputs: { parameters: { link: { mtu: 1500, up: true } } } },
              configure: { inputs: { merge_dicts: true } },
            },
          },
        }),
        logins: loader(login),
        device: {
          type: "device",
          properties: { params_list: ["password"] },
          relationships: [loadsFrom("merged"), loadsFrom("logins")],
        },
      },
      outputs: { merged: attribute("merged", "params"), device: attribute("device", "params") },
    });
  const shown = async () =>
    (await world.call("GET", `${world.path("net")}/resources/device`)).json.resource.attributes.params;
  const { outputs } = await world.create("net", template({ get_input: "secret" }), {
    parameters: { secret: '{"password": "correct-horse"}' },
  });
  expect(outputs.merged).toEqual({ link: { mtu: 9000, up: true } });
  expect(await shown()).toBe("******");
  const updated = await world.update("net", template({ password: "none" }), { parameters: { secret: "unused" } });
  expect(updated.outputs.device).toMatchObject({ password: "none", old_params: { password: "correct-horse" } });
  expect(await shown()).toBe("******");

  const message = await refusal(world, {
    node_templates: {
      cut: loader('{"mtu": '),
      listed: loader("[1]"),
      empty: loader(""),
      plain: { type: "cloudify.nodes.Root", relationships: [loadsFrom("empty")] },
    },
  });
  expect(message).toContain("The parameters to load cannot be read. Invalid JSON");
  expect(message).toContain("must be a map, or JSON for one, not a list");
  expect(message).toContain('To load from "empty" it needs a property params_list');
});
