// XML and maps correspond as in Python's xmltodict: "@name" is an attribute, "#text" the text, a list a repeated element.
import { TemplateError } from "./diagnostics.ts";
import { toText } from "./text.ts";
import { isList, isMap, type Value, type ValueMap } from "./value.ts";

export function toXml(elements: ValueMap): string {
  return Array.from(elements, ([name, content]) => element(name, content)).join("");
}

export function escapeXml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function element(name: string, content: Value): string {
  if (isList(content)) return content.map((item) => element(name, item)).join("");
  let [attributes, children, text] = ["", "", ""];
  for (const [key, item] of isMap(content) ? content : new Map([["#text", content]])) {
    if (key === "#text") text = textOf(item);
    else if (!key.startsWith("@")) children += element(key, item);
    else attributes += ` ${checked(key.slice(1))}="${textOf(item).replaceAll('"', "&quot;")}"`;
  }
  return `<${checked(name)}${attributes}>${children}${text}</${name}>`;
}

function textOf(value: Value): string {
  return escapeXml(value === null ? "" : typeof value === "boolean" ? String(value) : toText(value));
}

function checked(name: string): string {
  if (/^[\p{L}\p{N}_:][\p{L}\p{M}\p{N}_:.-]*$/u.test(name)) return name;
  throw new TemplateError("InvalidXml", "A key cannot be the name of an XML element or attribute.");
}
