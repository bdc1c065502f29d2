import type { Scope } from "../../../template/expression.ts";
import { selectPath } from "../../../template/path.ts";
import { isList, isMap, type Value, type ValueList } from "../../../template/value.ts";
import {
  expectList,
  expectString,
  type FunctionDefinition,
  invalidArgument,
  writtenItems,
  wrongArgument,
} from "./definition.ts";

/** Follows the path through the whole attribute. */
export const getAttrThenSelect = define(2, (scope, resource, [name, ...path]) => {
  return selectPath(scope.attribute(resource, attributeName(name), []), path) ?? null;
});

/** Hands the path to the resource, which matters to a group: it follows the path in each member. */
export const getAttr = define(2, readAttribute);

/** Gives all attributes when none is named. */
export const getAttrOrAll = define(1, (scope, resource, rest) =>
  (rest[0] ?? null) === null ? scope.allAttributes(resource) : readAttribute(scope, resource, rest),
);

function define(fewest: number, read: (scope: Scope, resource: string, rest: ValueList) => Value): FunctionDefinition {
  return {
    description: "Gives an attribute of a resource, or the part of it that a path of keys and indexes leads to.",
    prepare(argument) {
      if ((writtenItems(argument)?.length ?? 0) >= fewest) return argument;
      throw invalidArgument("Write the argument as a list: [resource, attribute], then any keys and indexes.");
    },
    names(argument) {
      const name = writtenItems(argument)?.[0];
      return name && { kind: "resource", name };
    },
    apply(argument, scope) {
      const [resource, ...rest] = expectList(argument, "The argument");
      return read(scope, expectString(resource, "The resource's name"), rest);
    },
  };
}

function readAttribute(scope: Scope, resource: string, [name, ...path]: ValueList): Value {
  const collection = path.find((step) => isList(step) || isMap(step));
  if (collection) throw wrongArgument("Each step of the path", "a key or index", collection);
  return scope.attribute(resource, attributeName(name), path);
}

function attributeName(name: Value | undefined): string {
  return expectString(name, "The attribute's name");
}
