import { isList, isMap, type Value, type ValueMap } from "../../template/value.ts";

/** IBM's templates keep settings for each cloud under these keys of a metadata map. */
const CLOUD_SETTINGS = /^(ec2|softlayer|vmware|vra|azure|google)_properties$/;
const CREDENTIAL = /secret|passw|token|credential|(access|api|private)[-_]?key|access[-_]?id/i;

export function isCredential(key: string): boolean {
  return CREDENTIAL.test(key);
}

export function withoutCloudSettings(metadata: ValueMap): ValueMap {
  return new Map([...metadata].filter(([key]) => !CLOUD_SETTINGS.test(key)));
}

/** Whether a cloud's settings, with a credential among them, are anywhere in a value. It is then a secret. */
export function holdsCredentials(value: Value): boolean {
  if (isList(value)) return value.some(holdsCredentials);
  if (!isMap(value)) return false;
  for (const [key, item] of value) {
    if (isMap(item) && CLOUD_SETTINGS.test(key) && [...item.keys()].some(isCredential)) return true;
    if (holdsCredentials(item)) return true;
  }
  return false;
}
