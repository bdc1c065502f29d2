import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { Pattern } from "../../template/pattern.ts";
import { compareText } from "../../template/text.ts";
import { isList } from "../../template/value.ts";
import { asOptionalMap, fields } from "../shape.ts";
import { readConstraint } from "../typed/constraints.ts";
import { itemsOf, within } from "../typed/lists.ts";
import type { Constraint, Primitive } from "../typed/model.ts";

/** They narrow what an id-like input may name on a Cloudify manager. */
const MANAGER_CONSTRAINTS = ["blueprint_id", "deployment_id", "filter_id", "labels", "name_pattern", "tenants"];

const TEXT: Primitive = {
  name: "string",
  expected: "a string",
  accepts: (value) => typeof value === "string",
  compare: (a, b) => (typeof a === "string" && typeof b === "string" ? compareText(a, b) : Number.NaN),
};

export function readConstraints(list: Document, subject: string, problems: Problems): Constraint[] {
  return itemsOf(list, `The constraints of ${within(subject)}`, problems).flatMap((item) => {
    const entries = fields(asOptionalMap(item, `A constraint of ${within(subject)}`, problems));
    const [only, ...others] = entries.filter(([key]) => key !== "error_message" && key !== "description");
    if (only && others.length === 0) return read(...only, subject, problems) ?? [];
    problems.error("InvalidConstraint", `Each constraint of ${within(subject)} must have one operator.`, item.at);
    return [];
  });
}

function read(name: string, operand: Document, subject: string, problems: Problems): Constraint | undefined {
  const { value, at } = operand;
  if (MANAGER_CONSTRAINTS.includes(name)) {
    problems.warn("NotCarriedOut", `The constraint "${name}" of ${within(subject)} is not checked.`, at);
    return undefined;
  }
  if (name === "pattern" && typeof value === "string") {
    const pattern = problems.attempt(at, () => new Pattern(value));
    // Unlike TOSCA's, it need not reach the end of the text.
    const holds: Constraint["holds"] = (text) => typeof text === "string" && pattern?.matchStart(text) !== undefined;
    return pattern && { demand: `start with a match of the pattern ${value}`, holds };
  }
  // Whatever the input's type, the operand says whether text or numbers are compared.
  const isText = typeof (isList(value) ? value[0] : value) === "string";
  return readConstraint(name, operand, isText ? TEXT : undefined, subject, problems);
}
