import { NODE_TYPE } from "../../resources/cloudify/node-schema.ts";
import type { Inputs, Program, Template } from "../../template/blueprint.ts";
import type { Bundle } from "../../template/bundle.ts";
import { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import type { Value, ValueMap } from "../../template/value.ts";
import { readEnvironment } from "../heat/environment.ts";
import { givenValues, registryOf } from "../typed/program.ts";
import { holdsCredential } from "./credentials.ts";
import { Evaluator, inputSource } from "./evaluator.ts";
import { bindInput, parameterOf } from "./inputs.ts";
import { type Lowered, Lowering } from "./lower.ts";
import { Resources } from "./resources.ts";
import { readTopology, type Topology } from "./topology.ts";

interface Instantiated extends Lowered {
  readonly evaluator: Evaluator;
}

export function compileCloudify(entry: Document<ValueMap>, bundle: Bundle, problems: Problems): Program | undefined {
  const topology = problems.attempt(entry.at, () => readTopology(entry, bundle, problems));
  if (!topology) return undefined;
  const environment = readEnvironment(bundle, entry, problems);
  const parameters = givenValues(environment, topology.inputs, entry.at.child("inputs"), problems);
  const presetOf = (name: string): Value | undefined => environment.defaults.get(name)?.value;
  const run = ({ values, secret, partial }: Omit<Inputs, "stack">, found: Problems): Instantiated | undefined =>
    found.attempt(entry.at, () => {
      const given = (name: string): Value => values.get(name) ?? presetOf(name) ?? null;
      return instantiate(topology, bundle, { given, secret, partial }, found);
    });
  // Only a trial tells which inputs feed a credential. Its faults are found again with the stack's own values.
  const trial = run({ values: parameters, secret: new Set(), partial: true }, new Problems());
  const isHidden = (name: string): boolean => trial?.evaluator.sensitive.has(inputSource(name)) ?? true;
  const template: Template = {
    dialect: "cloudify",
    file: bundle.templateName,
    at: entry.at,
    source: entry.value,
    description: topology.description,
    parameters: new Map(
      Array.from(topology.inputs, ([name, input]) => [name, parameterOf(input, presetOf(name), isHidden(name))]),
    ),
    parameterGroups: [],
    outputNames: topology.outputs.map(({ name }) => name),
    instantiate(inputs, found) {
      const { resources = new Map(), outputs = [], evaluator } = run(inputs, found) ?? {};
      return { parameters: evaluator?.inputs ?? new Map(), resources, outputs, needsZones: false };
    },
  };
  return { template, parameters, registry: registryOf(NODE_TYPE), environment: environment.toValue({ masked: true }) };
}

interface Binding extends Pick<Inputs, "secret" | "partial"> {
  /** Null if the input was given no value. */
  given(name: string): Value;
}

function instantiate(topology: Topology, bundle: Bundle, binding: Binding, problems: Problems): Instantiated {
  const values = new Map<string, Value>();
  const evaluator = new Evaluator(topology, values, problems);
  const scope = { problems, spend: (entries: number) => evaluator.work.spend(entries) };
  const secret = new Set(binding.secret);
  for (const [name, input] of topology.inputs) {
    const value = bindInput(input, binding.given(name), binding.partial, scope);
    values.set(name, value);
    if (input.hidden || holdsCredential(name, value)) secret.add(name);
  }
  const madeOf = topology.files.map(({ key }) => key);
  return { ...new Lowering(evaluator, new Resources(bundle, madeOf, problems)).lower(secret), evaluator };
}
