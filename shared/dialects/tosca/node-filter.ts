import type { Document } from "../../template/document.ts";
import { isList, isMap } from "../../template/value.ts";
import { asOptionalMap, checkKeys, field, fields } from "../shape.ts";
import { readConstraint } from "../typed/constraints.ts";
import { itemsOf, namedItemsOf, within } from "../typed/lists.ts";
import type { Constraint, Primitive } from "../typed/model.ts";
import { isCall } from "./calls.ts";
import { type EntityType, type FileScope, forgiving, warnIgnored } from "./scope.ts";
import type { NodeTemplate } from "./templates.ts";
import type { Entity } from "./topology.ts";

type Test = (entity: Entity, type: EntityType) => boolean;

/** What a function gives is not known yet, so a value or a bound that comes from one rules nothing out. */
export function readNodeFilter(written: Document, owner: string, scope: FileScope): (node: NodeTemplate) => boolean {
  const subject = `The node_filter of ${within(owner)}`;
  const body = asOptionalMap(written, subject, scope.problems);
  checkKeys(body, ["properties", "capabilities"], subject, scope.problems);
  const own = readProperties(field(body, "properties"), subject, scope);
  const capabilities = pairs(field(body, "capabilities"), `The capabilities of ${within(subject)}`, scope).map(
    ([name, filter]) => ({
      name,
      typeName: scope.types.capability.fullName(name, scope) ?? name,
      test: readProperties(field(asOptionalMap(filter, subject, scope.problems), "properties"), subject, scope),
    }),
  );
  return ({ node, type }) =>
    own(node, type) &&
    capabilities.every(({ name, typeName, test }) =>
      [...type.capabilities].some(([key, definition]) => {
        const capability = node.capabilities.get(key);
        return capability && (key === name || definition.lineage.includes(typeName)) && test(capability, definition);
      }),
    );
}

function pairs({ value, at }: Document, subject: string, { problems }: FileScope): [string, Document][] {
  return isMap(value) ? fields({ value, at }) : namedItemsOf({ value, at }, subject, problems);
}

function readProperties(section: Document, subject: string, scope: FileScope): Test {
  const tests = pairs(section, `The properties of ${within(subject)}`, scope).map(([name, written]) =>
    readProperty(name, written, `The property "${name}" in ${within(subject)}`, scope),
  );
  return (entity, type) => tests.every((test) => test(entity, type));
}

function readProperty(name: string, written: Document, subject: string, scope: FileScope): Test {
  const clauses = (isList(written.value) ? itemsOf(written, subject, scope.problems) : [written])
    .flatMap(({ value, at }): [string, Document][] =>
      isMap(value) && !isCall(value) ? fields({ value, at }) : [["equal", { value, at }]],
    )
    .filter(([, { value, at }]) => {
      const isComputed = isCall(value) || (isList(value) && value.some(isCall));
      if (isComputed) warnIgnored(`A condition with a function, on ${within(subject)},`, at, scope);
      return !isComputed;
    });
  const { problems } = forgiving(scope);
  // What a bound means depends on the type that each candidate gives the property.
  const compiled = new Map<Primitive | undefined, (Constraint | undefined)[]>();
  return (entity, type) => {
    const value = entity.properties.get(name)?.value?.value;
    if (value === undefined) return false;
    if (isCall(value)) return true;
    const primitive = type.properties.get(name)?.type?.primitive;
    const constraints =
      compiled.get(primitive) ??
      clauses.map(([operator, operand]) => readConstraint(operator, operand, primitive, subject, problems));
    compiled.set(primitive, constraints);
    return constraints.every((one) => one && scope.problems.attempt(written.at, () => one.holds(value)));
  };
}
