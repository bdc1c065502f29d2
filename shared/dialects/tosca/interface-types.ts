import type { Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isMap, type ValueMap } from "../../template/value.ts";
import { asOptionalMap, checkKeys, field, fields } from "../shape.ts";
import { checkOverride, NO_DEFINITIONS, readDefinitions } from "../typed/definitions.ts";
import { type Draft, derivesFrom } from "../typed/hierarchy.ts";
import { entriesOf, itemsOf, within } from "../typed/lists.ts";
import type { Definitions } from "../typed/model.ts";
import { readArtifact } from "./artifacts.ts";
import { CONFIGURE, STANDARD } from "./normative.ts";
import {
  type FileScope,
  type InterfaceBody,
  type InterfaceDefinition,
  type InterfaceDefinitions,
  type InterfaceType,
  type OperationType,
  warnIgnored,
} from "./scope.ts";
import type { Operation } from "./topology.ts";

const NOT_OPERATIONS = new Set([
  ...["type", "derived_from", "version", "description", "metadata", "_extensions"],
  ...["inputs", "operations", "notifications"],
]);
const OPERATION_KEYS = ["description", "implementation", "inputs", "outputs", "_extensions"];
const IDLE_IMPLEMENTATION_KEYS = ["timeout", "operation_host"];
const USUAL_NAMES: ReadonlyMap<string, string> = new Map([
  [STANDARD, "Standard"],
  ["tosca:Standard", "Standard"],
  [CONFIGURE, "Configure"],
  ["tosca:Configure", "Configure"],
]);

/** The two normative interfaces may be called by the names of their types. */
export function interfaceName(written: string): string {
  return USUAL_NAMES.get(written) ?? written;
}

/** Operations sit beside an interface's other keys or, from 1.3, under `operations`. */
export function operationsOf(body: Document<ValueMap>, subject: string, scope: FileScope): [string, Document][] {
  const notifications = field(body, "notifications");
  if (notifications.value !== null) {
    warnIgnored(`The key "notifications" of ${within(subject)}`, notifications.at, scope);
  }
  const nested = entriesOf(field(body, "operations"), `The operations of ${within(subject)}`, scope.problems);
  return [...fields(body).filter(([key]) => !NOT_OPERATIONS.has(key)), ...nested];
}

/** Applies what is written over what is inherited. The inputs are left as written: their form depends on the level. */
export function readOperation(
  written: Document,
  inherited: Omit<Operation, "inputs"> | undefined,
  subject: string,
  scope: FileScope,
): Omit<Operation, "inputs"> & { readonly inputs: Document } {
  const { problems } = scope;
  const long = typeof written.value === "string" ? new Map([["implementation", written.value]]) : written.value;
  const body = asOptionalMap({ value: long, at: written.at }, subject, problems);
  checkKeys(body, OPERATION_KEYS, subject, problems);
  const implementation = field(body, "implementation");
  const outputs = entriesOf(field(body, "outputs"), `The outputs of ${within(subject)}`, problems);
  return {
    at: written.at,
    implementation:
      implementation.value === null
        ? inherited?.implementation
        : readImplementation(implementation, `The implementation of ${within(subject)}`, scope),
    outputs: new Map([...(inherited?.outputs ?? []), ...outputs]),
    inputs: field(body, "inputs"),
  };
}

function readImplementation({ value, at }: Document, subject: string, scope: FileScope): Operation["implementation"] {
  if (!isMap(value) || value.has("file")) {
    const primary = readArtifact({ value, at }, subject, scope);
    return primary && { primary, dependencies: [] };
  }
  const body = { value, at };
  checkKeys(body, ["primary", "dependencies", ...IDLE_IMPLEMENTATION_KEYS], subject, scope.problems);
  for (const key of IDLE_IMPLEMENTATION_KEYS) {
    if (value.has(key)) warnIgnored(`The key "${key}" of ${within(subject)}`, at.child(key), scope);
  }
  const dependencies = itemsOf(field(body, "dependencies"), `The dependencies of ${within(subject)}`, scope.problems)
    .map((item) => readDependency(item, `A dependency of ${within(subject)}`, scope))
    .filter((item) => item !== undefined);
  if (!value.has("primary")) {
    scope.problems.warn("NotCarriedOut", `${subject} has no primary, so the operation does nothing.`, at);
    return undefined;
  }
  const primary = readArtifact(field(body, "primary"), `The primary of ${within(subject)}`, scope);
  return primary && { primary, dependencies };
}

function readDependency(item: Document, subject: string, scope: FileScope): Document<string> | undefined {
  if (!isMap(item.value) || item.value.has("file")) return readArtifact(item, subject, scope);
  const advice = 'If it holds ": ", put the whole entry in quotes.';
  scope.problems.error("WrongKind", `${subject} must be a string, but it is a map. ${advice}`, item.at);
  return undefined;
}

function extend(
  base: InterfaceBody | undefined,
  body: Document<ValueMap>,
  subject: string,
  scope: FileScope,
): InterfaceBody {
  scope.spend(base?.operations.size ?? 0);
  const operations = new Map(base?.operations);
  for (const [name, written] of operationsOf(body, subject, scope)) {
    const owner = `The operation "${name}" of ${within(subject)}`;
    const inherited = operations.get(name);
    const operation = readOperation(written, inherited, owner, scope);
    const inputs = readDefinitions(operation.inputs, inherited?.inputs ?? NO_DEFINITIONS, "input", owner, scope);
    operations.set(name, { ...operation, inputs });
  }
  const inputs = readDefinitions(field(body, "inputs"), base?.inputs ?? NO_DEFINITIONS, "input", subject, scope);
  return { inputs, operations };
}

export function buildInterfaceType(draft: Draft<InterfaceType>, scope: FileScope): InterfaceType {
  return { name: draft.name, lineage: draft.lineage, ...extend(draft.parent, draft.body, draft.subject, scope) };
}

/** The interfaces of a node, relationship or group type: its parent's, then their types', then its own. */
export function readInterfaceDefinitions(
  section: Document,
  inherited: InterfaceDefinitions | undefined,
  owner: string,
  scope: FileScope,
): InterfaceDefinitions {
  scope.spend(inherited?.size ?? 0);
  const interfaces = new Map(inherited);
  for (const [key, written] of entriesOf(section, `The interfaces of ${within(owner)}`, scope.problems)) {
    const subject = `The interface "${key}" of ${within(owner)}`;
    const body = asOptionalMap(written, subject, scope.problems);
    const before = interfaces.get(interfaceName(key));
    const reference = field(body, "type");
    const named = reference.value === null ? undefined : scope.types.interface.find(reference, subject, scope);
    const type = named ?? before?.type ?? scope.types.interface.lookUp(key, scope);
    const base = before && type && type !== before.type ? retype(before, type, subject, reference.at, scope) : before;
    interfaces.set(interfaceName(key), { type, ...extend(base ?? type, body, subject, scope) });
  }
  return interfaces;
}

/** Brings in what the new type changes. Where it changes nothing, what the parent made of the old type stays. */
function retype(
  before: InterfaceDefinition,
  type: InterfaceType,
  subject: string,
  at: Site,
  scope: FileScope,
): InterfaceBody {
  if (before.type && !derivesFrom(type, before.type)) {
    const change = `changes its inherited type from ${before.type.name} to ${type.name}`;
    const message = `${subject} ${change}. Keep the type, or use one derived from it.`;
    scope.problems.error("IncompatibleOverride", message, at);
  }
  const overlay = (mine: Definitions | undefined, old: Definitions | undefined, fresh: Definitions): Definitions => {
    const merged = new Map(mine);
    for (const [name, definition] of fresh) {
      if (definition === old?.get(name)) continue;
      const kept = merged.get(name);
      checkOverride(definition.type, kept?.type, `The input "${name}" of ${within(subject)}`, at, scope);
      const required = definition.required ?? kept?.required;
      merged.set(name, { ...definition, required, default: definition.default ?? kept?.default });
    }
    return merged;
  };
  const operations = new Map<string, OperationType>(before.operations);
  for (const [name, fresh] of type.operations) {
    const mine = operations.get(name);
    operations.set(name, {
      at: mine?.at ?? fresh.at,
      implementation: mine?.implementation ?? fresh.implementation,
      outputs: new Map([...fresh.outputs, ...(mine?.outputs ?? [])]),
      inputs: overlay(mine?.inputs, before.type?.operations.get(name)?.inputs, fresh.inputs),
    });
  }
  return { inputs: overlay(before.inputs, before.type?.inputs, type.inputs), operations };
}
