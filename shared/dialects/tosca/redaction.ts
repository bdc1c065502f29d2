import { MASK } from "../../template/mask.ts";
import { isList, isMap, type Value, type ValueMap } from "../../template/value.ts";
import { splitAtArrow } from "./arrow.ts";

const PRIVATE_KEY = /PRIVATE KEY-----|^PuTTY-User-Key-File/m;
const SSH_SETTING = /^ssh(\.|$)/;
/** A setting that only names an input gives nothing away. */
const FROM_INPUT = /^\{\s*get_input:\s*[\w.-]+\s*\}$/;

export function isTosca(document: ValueMap): boolean {
  return document.has("tosca_definitions_version");
}

export function holdsPrivateKey(text: string): boolean {
  return PRIVATE_KEY.test(text);
}

/** A service template without the `ssh.*` values that are written in it, or the defaults of the inputs that are secret. */
export function redactSsh(document: ValueMap, secretInputs: readonly string[]): ValueMap {
  const redact = (value: Value, path: readonly string[]): Value => {
    const [section, name = "", key] = path.slice(-3);
    if (section === "inputs" && key === "default" && secretInputs.includes(name)) return MASK;
    if (isMap(value)) return redactMap(value, path);
    if (isList(value)) return value.map((item) => redact(item, []));
    if (typeof value !== "string") return value;
    const { left, right } = splitAtArrow(value);
    if (right !== undefined && SSH_SETTING.test(left) && !FROM_INPUT.test(right)) return `${left} > "${MASK}"`;
    return holdsPrivateKey(value) ? MASK : value;
  };
  const redactMap = (map: ValueMap, path: readonly string[]): ValueMap =>
    new Map(Array.from(map, ([key, value]) => [key, redact(value, [...path.slice(-2), key])]));
  return redactMap(document, []);
}
