import { isList, isMap, type Value, type ValueMap } from "../value.ts";

/** MiniJinja sorts the keys of a map. This knows a map again by its contents, and gives back the order that it had. */
export class KeyOrders {
  private readonly byContents = new Map<string, readonly string[]>();
  private readonly byKeys = new Map<string, readonly string[]>();

  learn(value: Value): void {
    if (isList(value)) for (const item of value) this.learn(item);
    if (!isMap(value)) return;
    this.byContents.set(contentsOf(value), [...value.keys()]);
    for (const item of value.values()) this.learn(item);
  }

  /** For a map that the template writes, whose values are not known yet. */
  learnKeys(keys: readonly string[]): void {
    this.byKeys.set(JSON.stringify(keys.toSorted()), keys);
  }

  keysOf(map: ValueMap): readonly string[] {
    const keys = [...map.keys()];
    return this.byContents.get(contentsOf(map)) ?? this.byKeys.get(JSON.stringify(keys.toSorted())) ?? keys;
  }

  restore(value: Value): Value {
    if (isList(value)) return value.map((item) => this.restore(item));
    if (!isMap(value)) return value;
    return new Map(this.keysOf(value).map((key) => [key, this.restore(value.get(key) ?? null)]));
  }
}

function contentsOf(map: ValueMap): string {
  const shallow = (item: Value | undefined): string => (typeof item === "object" ? "" : String(item));
  return JSON.stringify([...map.keys()].sort().map((key) => [key, shallow(map.get(key))]));
}
