import { isMap, type Value, type ValueList } from "../../../template/value.ts";
import {
  expectList,
  expectString,
  type FunctionDefinition,
  field,
  invalidArgument,
  namedItems,
  toInteger,
  writtenItems,
} from "./definition.ts";

const MEMBER = /^\.member\.(\d+)\.([^\n]*)/;

export const fnMemberListToMap: FunctionDefinition = {
  description: "Makes a map from a list of strings such as .member.0.Name=key and .member.0.Value=value.",
  prepare(argument) {
    const named = namedItems(argument, "key name", "value name", "list");
    const names = writtenItems(argument)?.slice(0, 2) ?? [];
    if (names.every((name) => name.kind === "literal" && typeof name.value === "string")) return named;
    throw invalidArgument("The key name and the value name must be strings that are written out.");
  },
  apply(argument) {
    const keyName = expectString(field(argument, "key name"), "The key name");
    const valueName = expectString(field(argument, "value name"), "The value name");
    const result = new Map<string, Value>();
    for (const member of readMembers(itemsOf(field(argument, "list")))) {
      const [key, value] = [member.get(keyName), member.get(valueName)];
      if (key !== undefined && value !== undefined) result.set(key, value);
    }
    return result;
  },
};

/** Heat takes whatever Python can loop over. */
function itemsOf(list: Value): ValueList {
  if (list === "") return [];
  return isMap(list) ? [...list.keys()] : expectList(list, "The third item");
}

/** The fields of each member, in the order of their numbers. */
function readMembers(items: ValueList): Map<string, string>[] {
  const members = new Map<bigint, Map<string, string>>();
  for (const [name, value] of new Map(items.map(splitItem))) {
    const [, digits, key] = MEMBER.exec(name) ?? [];
    const number = toInteger(digits ?? null);
    if (number === undefined || key === undefined) continue;
    members.set(number, (members.get(number) ?? new Map<string, string>()).set(key, value));
  }
  return [...members].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, member]) => member);
}

function splitItem(item: Value, index: number): [string, string] {
  const text = expectString(item, "Each item of the list");
  const sign = text.indexOf("=");
  if (sign < 0) throw invalidArgument(`Item ${index} of the list has no "=". Write it as .member.0.Name=text.`);
  return [text.slice(0, sign), text.slice(sign + 1)];
}
