import { expect, test } from "vitest";
import { compile } from "../../shared/dialects/compile.ts";
import { RESOURCE_TYPES } from "../../shared/resources/registry.ts";
import { Problems } from "../../shared/template/diagnostics.ts";
import { useApi } from "./client.ts";

const api = useApi();

test("resource types are listed, and filtered by a pattern", async () => {
  expect((await api.get("resource_types")).resource_types).toEqual([...RESOURCE_TYPES.keys()].sort());
  expect((await api.get("resource_types?name=OS::Heat::V.*&with_description=True")).resource_types).toEqual([
    { resource_type: "OS::Heat::Value", description: RESOURCE_TYPES.get("OS::Heat::Value").description },
  ]);
  expect(await api.get("resource_types?support_status=DEPRECATED")).toEqual({ resource_types: [] });
  expect((await api.get("resource_types?name=(")).code).toBe(400);
});

test("a type shows its schema", async () => {
  const { text, json } = await api.call("GET", "resource_types/OS%3A%3AHeat%3A%3ARandomString");
  expect(json.properties.length).toMatchObject({
    type: "integer",
    update_allowed: false,
    constraints: [{ range: { min: 1, max: 512 } }],
  });
  expect(text).toContain('"default":32,');
  expect(Object.keys(json.attributes)).toEqual(["value"]);
  expect((await api.get("resource_types/OS::Heat::Valeu")).error.message).toContain('"OS::Heat::Value"');
});

test.each(["hot", "cfn"])("every type's %s template is well formed", async (dialect) => {
  for (const type of RESOURCE_TYPES.keys()) {
    const { text } = await api.call("GET", `resource_types/${type}/template?template_type=${dialect}`);
    const problems = new Problems();
    const [files, parameters] = [new Map(), new Map()];
    const bundle = { template: text, templateName: type, files, environment: "", environmentFiles: [], parameters };
    const { template } = await compile(bundle, problems);
    const stack = { id: "id", name: "name", project: "p", region: "r" };
    const { resources } = template.instantiate(
      { values: parameters, secret: new Set(), partial: true, stack },
      problems,
    );
    expect([template.dialect, [...resources.values()][0].type, problems.all]).toEqual([dialect, type, []]);
  }
});

test("each version lists its own functions", async () => {
  expect((await api.get("template_versions")).template_versions).toContainEqual({
    version: "heat_template_version.2018-08-31",
    type: "hot",
    aliases: ["heat_template_version.rocky"],
  });
  const has = async (version, query = "") => {
    const { template_functions } = await api.get(`template_versions/${version}/functions${query}`);
    return ["Ref", "yaql", "equals"].filter((name) => template_functions.some(({ functions }) => functions === name));
  };
  expect(await has("heat_template_version.2013-05-23")).toEqual(["Ref"]);
  expect(await has("heat_template_version.rocky")).toEqual(["yaql"]);
  expect(await has("heat_template_version.rocky", "?with_condition_func=True")).toEqual(["yaql", "equals"]);
  expect((await api.get("template_versions/rocky/functions")).code).toBe(404);
});

test("the installation describes itself", async () => {
  expect((await api.get("build_info")).engine.revision).toMatch(/^hearth-\d/);
  expect((await api.get("services")).services).toMatchObject([{ host: "eu-west-1", status: "up" }]);
});

test.each([
  ["DELETE", "stacks/web/events", "GET"],
  ["GET", "stacks/web/actions", "POST"],
  ["GET", "stacks/web/id/abandon", "DELETE"],
  ["POST", "stacks/detail", "GET, PUT, PATCH, DELETE"],
])("%s %s is a 405", async (method, path, allowed) => {
  const { status, headers } = await api.call(method, path);
  expect([status, headers.get("allow")]).toEqual([405, allowed]);
});
