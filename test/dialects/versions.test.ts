import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { VERSIONS } from "../../shared/dialects/heat/all-versions.ts";
import { run } from "./harness.ts";

const reference = readFileSync(new URL("../../docs/language.md", import.meta.url), "utf8");

/** The rows of the first table under a heading, each cell as the names that it sets in code. */
function tableUnder(heading) {
  const [table] = reference.split(`\n${heading}\n`)[1].match(/(?:^\|.*\n)+/m);
  const names = (cell) => Array.from(cell.matchAll(/`([^`]+)`/g), ([, name]) => name);
  const rows = table.trim().split("\n").slice(2);
  return rows.map((row) => row.split("|").slice(1, -1).map(names));
}

const callable = (table) => [...table].filter(([, entry]) => !("removedFor" in entry)).map(([name]) => name);
const beyond = (names, others) => names.filter((name) => !others.includes(name)).sort();

test("the reference lists what each version adds and removes", () => {
  const changes = VERSIONS.map((version, index) => {
    const before = VERSIONS[index - 1]?.dialect === version.dialect ? VERSIONS[index - 1] : undefined;
    const [now, earlier] = [callable(version.functions), callable(before?.functions ?? [])];
    const inConditions = beyond(callable(version.conditionFunctions), callable(before?.conditionFunctions ?? []));
    return [[version.date, version.release].filter(Boolean), beyond(now, earlier), beyond(earlier, now), inConditions];
  });
  const rows = tableUnder("## Versions").map(([names, ...lists]) => [
    names,
    ...lists.slice(0, 3).map((one) => one.sort()),
  ]);
  expect(rows).toEqual(changes);
});

test("the reference describes every function", () => {
  const all = VERSIONS.flatMap((version) => [...callable(version.functions), ...callable(version.conditionFunctions)]);
  const described = ["## Functions", "## Conditions", "## CFN"].flatMap(tableUnder).flatMap(([names]) => names);
  expect(described.sort()).toEqual([...new Set(all)].sort());
});

test.each([
  ["heat_template_version: newton", "filter", "It needs heat_template_version 2017-02-24 or later."],
  ["heat_template_version: newton", "get_parm", 'Did you mean "get_param"?'],
  ["heat_template_version: newton", "getAttr", 'Did you mean "get_attr"?'],
  ["heat_template_version: newton", "get_attribute", 'Did you mean "get_attr"?'],
  ["heat_template_version: newton", "equals", "only in conditions"],
  ["heat_template_version: newton", "Fn::GetAtt", "HeatTemplateFormatVersion 2012-12-12"],
  ["HeatTemplateFormatVersion: 2012-12-12", "Fn::If", "It needs AWSTemplateFormatVersion 2010-09-09."],
  ["AWSTemplateFormatVersion: 2010-09-09", "get_param", "heat_template_version 2013-05-23"],
  ["AWSTemplateFormatVersion: 2010-09-09", "Fn::Sub", "Neither Heat nor Hearth"],
])("under %s, %s is data and gets a warning", (version, name, advice) => {
  const [section, key] = version.startsWith("heat") ? ["outputs", "value"] : ["Outputs", "Value"];
  const { outputs, faults, messages, problems } = run(`${version}\n${section}: {o: {${key}: {${name}: x}}}`);
  expect({ outputs, faults }).toEqual({ outputs: { o: { [name]: "x" } }, faults: ["FunctionAsData@2"] });
  expect(messages).toContain(advice);
  expect(problems.blocksDeployment).toBe(false);
});

test("a function with no space after its colon gets a warning, and data that only resembles one does not", () => {
  const valued = (value) => run(`heat_template_version: rocky\noutputs: {o: {value: ${value}}}`);
  expect(valued("{get_param:x}").messages).toContain("Put a space after the colon.");
  expect(valued("[{key_file: a}, {net_resource: a}, {filters: a}, {list: a}]").faults).toEqual([]);
});

test("a template with no resources and no outputs gets a warning", () => {
  const { problems } = run("heat_template_version: rocky\nresources:");
  expect(problems.all).toMatchObject([{ code: "EmptyTemplate", severity: "warning", line: 1 }]);
});
