import type { Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import type { ValueMap } from "../../template/value.ts";
import { asOptionalMap, field, hint } from "../shape.ts";
import { untyped } from "../typed/definitions.ts";
import { entriesOf, within } from "../typed/lists.ts";
import type { Definitions } from "../typed/model.ts";
import { interfaceName, operationsOf, readOperation } from "./interface-types.ts";
import { CONFIGURE, STANDARD } from "./normative.ts";
import { type FileScope, forgiving, type InterfaceDefinition } from "./scope.ts";
import { type Assignment, fillSlot } from "./slots.ts";
import type { Interfaces, Operation, Slot } from "./topology.ts";

/** The third level: what a template assigns, over what its type defines. */
export function assignInterfaces({ subject, written, type, bodies, at }: Assignment, scope: FileScope): Interfaces {
  const { problems } = scope;
  const assigned = new Map<string, Document<ValueMap>[]>();
  for (const body of bodies) {
    for (const [key, value] of entriesOf(field(body, "interfaces"), `The interfaces of ${within(subject)}`, problems)) {
      const name = interfaceName(key);
      const map = asOptionalMap(value, `The interface "${key}" of ${within(subject)}`, problems);
      assigned.set(name, [...(assigned.get(name) ?? []), map]);
      if (type.interfaces.has(name)) continue;
      const advice = hint(key, type.interfaces.keys(), problems);
      const message = `${subject} has the interface "${key}", which ${written} does not declare.${advice}`;
      problems.error("UnknownInterface", message, value.at);
    }
  }
  return new Map(
    Array.from(type.interfaces, ([name, definition]) => {
      const owner = `The interface "${name}" of ${within(subject)}`;
      return [name, assignInterface(definition, assigned.get(name) ?? [], owner, at, scope)];
    }),
  );
}

function assignInterface(
  definition: InterfaceDefinition,
  bodies: readonly Document<ValueMap>[],
  subject: string,
  at: Site,
  scope: FileScope,
): Map<string, Operation> {
  const written = bodies.flatMap((body) => operationsOf(body, subject, scope));
  const assigned = new Map<string, Document[]>();
  for (const [name, operation] of written) {
    assigned.set(name, [...(assigned.get(name) ?? []), operation]);
    if (definition.operations.has(name)) continue;
    const advice = hint(name, definition.operations.keys(), scope.problems);
    scope.problems.error("UnknownOperation", `${subject} has no operation "${name}".${advice}`, operation.at);
  }
  const sections = bodies.map((body) => field(body, "inputs"));
  const site = bodies.at(-1)?.at ?? at;
  const shared = assignInputs(definition.inputs, sections, subject, site, scope);
  // Published types declare inputs on all of Standard that their templates set for one operation, or for none.
  const isNormative = [STANDARD, CONFIGURE].includes(definition.type?.name ?? "");
  reportMissing(definition.inputs, shared, subject, site, isNormative ? forgiving(scope) : scope);
  scope.spend(1 + definition.operations.size * (1 + shared.size));
  const operations = new Map<string, Operation>();
  for (const [name, inherited] of definition.operations) {
    const owner = `The operation "${name}" of ${within(subject)}`;
    let operation: Omit<Operation, "inputs"> = inherited.implementation ? inherited : { ...inherited, at };
    const inputs = (assigned.get(name) ?? []).map((body) => {
      const read = readOperation(body, operation, owner, scope);
      operation = read;
      return read.inputs;
    });
    const place = assigned.get(name)?.at(-1)?.at ?? at;
    const own = assignInputs(inherited.inputs, inputs, owner, place, scope);
    reportMissing(inherited.inputs, own, owner, place, scope);
    operations.set(name, { ...operation, inputs: new Map([...shared, ...own]) });
  }
  return operations;
}

/** An input that no type declares is accepted as it is. */
function assignInputs(
  definitions: Definitions,
  sections: readonly Document[],
  owner: string,
  at: Site,
  scope: FileScope,
): Map<string, Slot> {
  const values = new Map(sections.flatMap((one) => entriesOf(one, `The inputs of ${within(owner)}`, scope.problems)));
  const slots = new Map<string, Slot>();
  for (const name of new Set([...definitions.keys(), ...values.keys()])) {
    const definition = definitions.get(name) ?? untyped(at);
    slots.set(name, fillSlot(definition, values.get(name), `The input "${name}" of ${within(owner)}`, at, scope));
  }
  return slots;
}

function reportMissing(
  definitions: Definitions,
  slots: ReadonlyMap<string, Slot>,
  owner: string,
  at: Site,
  { problems }: FileScope,
): void {
  for (const [name, { type, required }] of definitions) {
    if (!type || required === false || slots.get(name)?.value) continue;
    problems.error("MissingOperationInput", `${owner} needs a value for the input "${name}".`, at);
  }
}
