import { printable } from "../terminal.ts";
import type { GraphNode } from "./node.ts";

/** How a graph language writes things. A label is a list of lines. */
interface Notation {
  graph(body: readonly string[]): string[];
  box(id: string, label: readonly string[]): string;
  /** A resource and the stack that is nested behind it. Arrows lead to it by the same id. */
  group(id: string, label: readonly string[], body: readonly string[]): string[];
  arrow(from: string, to: string): string;
}

const mermaid: Notation = {
  graph: (body) => ["flowchart LR", ...indented(body)],
  box: (id, label) => `${id}["${label.map(mermaidText).join("<br>")}"]`,
  // Mermaid leaves room for one line above a group's members.
  group: (id, label, body) => [`subgraph ${id}["${label.map(mermaidText).join(" · ")}"]`, ...indented(body), "end"],
  arrow: (from, to) => `${from} --> ${to}`,
};

const dot: Notation = {
  graph: (body) => ["digraph {", ...indented(["rankdir=LR", "node [shape=box, style=rounded]", ...body]), "}"],
  box: (id, label) => `${id} [label="${label.map(dotText).join("\\n")}"]`,
  group: (id, label, body) => [`subgraph cluster_${id} {`, ...indented([dot.box(id, label), ...body]), "}"],
  arrow: (from, to) => `${from} -> ${to}`,
};

const NOTATIONS = { mermaid, dot };
export type Format = keyof typeof NOTATIONS;

/** An arrow leads from a resource to one that waits for it. Names appear only in labels, so that none is syntax. */
export function draw(nodes: readonly GraphNode[], format: Format): string {
  const notation = NOTATIONS[format];
  return notation.graph(statements(nodes, "r", notation)).join("\n");
}

function statements(nodes: readonly GraphNode[], prefix: string, notation: Notation): string[] {
  const ids = new Map(nodes.map(({ name }, i) => [name, `${prefix}${i}`]));
  const shapes = nodes.flatMap(({ name, type, status, resources }, i) => {
    const id = `${prefix}${i}`;
    const label = [name, type, ...(status ? [status] : [])].map((line) => printable(line).replace(/\s/g, " "));
    if (resources.length === 0) return notation.box(id, label);
    return notation.group(id, label, statements(resources, `${id}_`, notation));
  });
  const arrows = nodes.flatMap(({ depends_on }, i) =>
    depends_on.flatMap((name) => ids.get(name) ?? []).map((needed) => notation.arrow(needed, `${prefix}${i}`)),
  );
  return [...shapes, ...arrows];
}

/** Mermaid reads HTML, Markdown, icons and directives even between quotes, so all but plain words become entities. */
function mermaidText(text: string): string {
  const wordsOrOther = /([\p{L}\p{N}]+(?:(?:::|[_ ./-])[\p{L}\p{N}]+)*)|./gu;
  return text.replace(wordsOrOther, (other, words?: string) => words ?? `#${other.codePointAt(0)};`);
}

/** Graphviz reads entities as well as backslashes. */
function dotText(text: string): string {
  return text.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
