import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, hearthHere } from "../cli/support.ts";
import { startWorld, TOKEN } from "../support/world.ts";
import { blueprint, zip } from "./proxies-support.ts";

/** The folder of the Cloudify corpus. */
const corpus = process.env.HEARTH_TEST_CLOUDIFY_CORPUS;

test.skipIf(!corpus)("the utilities plugin's proxy examples deploy and delete, with local archives", async () => {
  const examples = join(corpus ?? "", "utilities-plugin/cloudify_deployment_proxy/examples");
  const world = await startWorld();
  const folder = folderWith({
    // It stands in for a repository that the corpus lacks, with the node and output that the examples ask for.
    "not.zip": zip({
      "top/blueprint.yaml": blueprint({ not_a_node_template: { type: "cloudify.nodes.Root" } }, { key: "value" }),
    }),
    "plugin.zip": zip({
      "top/cloudify_deployment_proxy/examples/blueprint.yaml": readFileSync(join(examples, "blueprint.yaml")),
    }),
  });
  const env = { HEARTH_ENDPOINT: world.endpoint, HEARTH_TOKEN: TOKEN };
  const run = (name: string, ...parameters: string[]) =>
    hearthHere(["deploy", name, join(examples, `${name}.yaml`), ...parameters.flatMap((one) => ["-P", one])], { env });
  const taken = async (name: string, ...parameters: string[]) => {
    const { code, stderr } = await run(name, ...parameters);
    expect(code, stderr).toBe(0);
    const path = `/stacks/${name}/${(await world.show(name)).id}/resources`;
    const [{ resource_name }] = (await world.call("GET", path)).json.resources;
    const { attributes } = (await world.call("GET", `${path}/${resource_name}`)).json.resource;
    return attributes.deployment.outputs ?? Object.keys(attributes.NodeInstanceProxy);
  };
  const remove = async (...names: string[]) => {
    for (const name of names) expect((await world.remove(name)).stack_status).toBe("DELETE_COMPLETE");
  };

  const archive = `bp_dep_archive=${join(folder, "not.zip")}`;
  const mapped = { deployment_proxy_output: "value" };
  expect(await taken("deployment-proxy", archive)).toEqual(mapped);
  expect(await taken("deployment-without-workflow")).toEqual(mapped);
  expect(await taken("deployment-proxy-reuse")).toEqual(mapped);
  expect((await run("deployment-proxy-custom-workflow")).stderr).toContain('The workflow "uninstall" is not run');
  await remove("deployment-proxy-reuse", "deployment-without-workflow", "deployment-proxy");
  expect(await taken("node-instance-proxy", archive)).toEqual([expect.stringMatching(/^not_a_node_template_/)]);
  expect(await taken("test-blueprint", "test_id=one", `archive=${join(folder, "plugin.zip")}`)).toEqual({
    output1: "output1",
  });
  expect(await taken("test-blueprint-existing", "test_id=one")).toEqual({ output1: "output1" });
  await remove("test-blueprint-existing", "test-blueprint", "node-instance-proxy");
  expect((await world.call("GET", "/stacks")).json.stacks).toEqual([]);
});
