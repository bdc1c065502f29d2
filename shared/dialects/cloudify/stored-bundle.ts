import type { Bundle } from "../../template/bundle.ts";
import { isList, isMap, type Value } from "../../template/value.ts";

/** What stands for an AWS key in all that Hearth stores. It is a plain scalar in YAML, wherever it is put. */
export const NOT_STORED = "not-stored";

const IN_A_KEY = /[\w/+.-]/;

/** Puts NOT_STORED wherever one of `keys` stands as a word in the texts of a value. */
export function scrub<T extends Value>(value: T, keys: readonly string[]): T {
  const visit = (part: Value): Value => {
    if (isList(part)) return part.map(visit);
    if (isMap(part)) return new Map(Array.from(part, ([name, item]) => [name, visit(item)]));
    return typeof part === "string" ? keys.reduce(scrubText, part) : part;
  };
  return visit(value) as T;
}

function scrubText(text: string, key: string): string {
  return text.replaceAll(key, (found, at: number) =>
    IN_A_KEY.test(text.charAt(at - 1) + text.charAt(at + found.length)) ? found : NOT_STORED,
  );
}

/**
 * The bundle without the AWS keys of its client_configs, as far as `deploysTheSame` allows: out of everything, else out
 * of the parameters and environments. Undefined if the blueprint needs them for something else.
 */
export function withoutKeys(
  bundle: Bundle,
  keys: readonly string[],
  deploysTheSame: (other: Bundle) => boolean,
): Bundle | undefined {
  const { template, files, environment, environmentFiles, parameters, inherited } = bundle;
  const given: Bundle = {
    ...bundle,
    files: new Map(
      Array.from(files, ([key, file]) => [key, environmentFiles.includes(key) ? scrub(file, keys) : file]),
    ),
    environment: scrub(environment, keys),
    parameters: scrub(parameters, keys),
    ...(inherited && { inherited: scrub(inherited, keys) }),
  };
  return [{ ...given, template: scrub(template, keys), files: scrub(files, keys) }, given].find(deploysTheSame);
}
