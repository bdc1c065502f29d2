import type { Problems, Site } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import { isMap, type Value, type ValueMap } from "../../template/value.ts";
import { field } from "../shape.ts";

export const VERSION_KEY = "tosca_definitions_version";

const VERSIONS = [0, 1, 2, 3, 4, 5].map((minor) => `cloudify_dsl_1_${minor}`);

export function isCloudify(document: Value): boolean {
  const version = isMap(document) ? document.get(VERSION_KEY) : undefined;
  return typeof version === "string" && version.startsWith("cloudify");
}

/** From 0 to 5. Undefined, with the reason reported, if the version is not known. */
export function readMinorVersion(file: Document<ValueMap>, problems: Problems): number | undefined {
  const { value, at } = field(file, VERSION_KEY);
  const written = typeof value === "string" ? value : "";
  const minor = VERSIONS.indexOf(written.trim().replace(/(?<=_1_\d)_0$/, ""));
  if (minor >= 0) return minor;
  const fault = written ? `The version "${written}" is not known.` : `${VERSION_KEY} must name a version.`;
  problems.error("UnknownVersion", `${fault} Use one of: ${VERSIONS.join(", ")}.`, at);
  return undefined;
}

/** Reports a feature that came with a later version than the blueprint's. `feature` starts a sentence. */
export type Gate = (since: number, feature: string, at: Site) => void;

export function gateOf(minor: number, problems: Problems): Gate {
  return (since, feature, at) => {
    if (since <= minor) return;
    const message = `${feature} needs ${VERSIONS[since]} or later, but the blueprint is ${VERSIONS[minor]}.`;
    problems.error("NeedsLaterVersion", `${message} Raise its ${VERSION_KEY}.`, at);
  };
}

/** `since` has the version that brought each key. */
export function gateKeys({ value, at }: Document<ValueMap>, since: Readonly<Record<string, number>>, gate: Gate): void {
  for (const [key, minor] of Object.entries(since)) {
    if ((value.get(key) ?? null) !== null) gate(minor, `The key "${key}"`, at.child(key));
  }
}

export function versionName(minor: number): string {
  return VERSIONS[minor] ?? "";
}
