import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isList, isMap } from "../../template/value.ts";
import { asOptionalMap, fields, wrongKind } from "../shape.ts";

/** Empty if it is null, or faulty. */
export function itemsOf(document: Document, subject: string, problems: Problems): Document[] {
  const { value, at } = document;
  if (isList(value)) return value.map((item, index) => ({ value: item, at: at.child(index) }));
  if (value !== null) wrongKind(subject, "a list", document, problems);
  return [];
}

/** Empty if it is null, or faulty. */
export function entriesOf(document: Document, subject: string, problems: Problems): [string, Document][] {
  return fields(asOptionalMap(document, subject, problems));
}

/** The entries of a list of one-key maps, in which a name may repeat. */
export function namedItemsOf(document: Document, subject: string, problems: Problems): [string, Document][] {
  return itemsOf(document, subject, problems).flatMap(({ value, at }) => {
    if (isMap(value) && value.size === 1) return fields({ value, at });
    problems.error("WrongKind", `${subject} must be a list of maps with one key each. Check the indentation.`, at);
    return [];
  });
}

/** Undefined if it is null, or faulty. */
export function textOf(document: Document, subject: string, problems: Problems): Document<string> | undefined {
  const { value, at } = document;
  if (typeof value === "string") return { value, at };
  if (value !== null) wrongKind(subject, "a string", document, problems);
  return undefined;
}

/** A subject, for use inside a sentence. */
export function within(subject: string): string {
  return subject.charAt(0).toLowerCase() + subject.slice(1);
}
