import type { Standing } from "../../../shared/engine/state.ts";
import type { Diagnostic } from "../../../shared/template/diagnostics.ts";
import { maskEntries } from "../../../shared/template/mask.ts";
import { isMap, type Plain, type ValueMap } from "../../../shared/template/value.ts";

export type View = Readonly<Record<string, Plain>>;

export function maskedEnvironment(environment: ValueMap, isSecret: (parameter: string) => boolean): ValueMap {
  const view = new Map(environment);
  for (const section of ["parameters", "parameter_defaults"]) {
    const values = environment.get(section);
    if (isMap(values)) view.set(section, maskEntries(values, [...values.keys()].filter(isSecret)));
  }
  return view;
}

/** In whole seconds, as Heat writes times. */
export function timeText(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

export function statusText({ action, status }: Standing): string {
  return `${action}_${status}`;
}

export function link(rel: string, href: string): View {
  return { href, rel };
}

export function stackUrl(endpoint: string, { name, id }: { readonly name: string; readonly id: string }): string {
  return `${endpoint}/stacks/${segment(name)}/${id}`;
}

export function resourceUrl(stackUrl: string, name: string): string {
  return `${stackUrl}/resources/${segment(name)}`;
}

export function diagnosticsView(diagnostics: readonly Diagnostic[]): View[] {
  return diagnostics.map((diagnostic) => ({ ...diagnostic }));
}

/** A name from a template can hold half of a surrogate pair, on which `encodeURIComponent` throws. */
function segment(name: string): string {
  return encodeURIComponent(Buffer.from(name).toString());
}
