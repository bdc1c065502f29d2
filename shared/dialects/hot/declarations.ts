import type { ParameterType } from "../../template/blueprint.ts";
import type { Bundle } from "../../template/bundle.ts";
import { Problems } from "../../template/diagnostics.ts";
import { readDocument } from "../../template/document.ts";
import { toText } from "../../template/text.ts";
import { EMPTY_MAP, isMap, isTruthy, type Value } from "../../template/value.ts";

interface Declaration {
  readonly type: ParameterType;
  readonly hidden: boolean;
}

const TYPES: ReadonlyMap<string, ParameterType> = new Map([
  ["number", "number"],
  ["boolean", "boolean"],
  ["json", "json"],
  ["comma_delimited_list", "list"],
  ["commadelimitedlist", "list"],
]);

/** What an environment must know of parameters before any template is parsed, since parsing needs its defaults. */
export class Declarations {
  readonly root: ReadonlyMap<string, Declaration>;
  private nested: ReadonlyMap<string, Declaration> | undefined;

  constructor(
    template: Value,
    private readonly files: Bundle["files"],
  ) {
    this.root = new Map(declaredIn(template));
  }

  /** In the entry template, or else in any template among the files. Those are read only if it comes to that. */
  find(name: string): Declaration | undefined {
    const declaration = this.root.get(name);
    if (declaration) return declaration;
    this.nested ??= new Map(
      [...this.files].flatMap(([key, text]) => declaredIn(readDocument(text, key, new Problems())?.value ?? null)),
    );
    return this.nested.get(name);
  }
}

function declaredIn(template: Value): [string, Declaration][] {
  if (!isMap(template)) return [];
  const section = template.get(template.has("heat_template_version") ? "parameters" : "Parameters");
  return Array.from(isMap(section) ? section : EMPTY_MAP, ([name, written]) => {
    const body = isMap(written) ? written : EMPTY_MAP;
    const type = TYPES.get(toText(body.get("type") ?? body.get("Type") ?? "").toLowerCase()) ?? "string";
    const hidden = isTruthy(body.get("hidden") ?? null) || toText(body.get("NoEcho") ?? "").toLowerCase() === "true";
    return [name, { type, hidden }];
  });
}
