import type { Template, TypeRegistry } from "../../template/blueprint.ts";
import type { Bundle } from "../../template/bundle.ts";
import { type Problems, TemplateError } from "../../template/diagnostics.ts";
import type { ValueMap } from "../../template/value.ts";
import { findFile, missingFile, namesTemplate } from "../files.ts";
import type { Mapping } from "./environment.ts";

/** The template files of a bundle. */
export interface Library {
  readonly files: Bundle["files"];
  /** Undefined, with the reason reported, if the file is not a template. */
  load(key: string, content: string | ValueMap, problems: Problems): Template | undefined;
}

const BUILT_IN: ReadonlyMap<string, Mapping> = new Map([["OS::Quantum*", { target: "OS::Neutron*", file: "" }]]);

export function createRegistry(mappings: ReadonlyMap<string, Mapping>, file: string, library: Library): TypeRegistry {
  return new Registry(new Map([...BUILT_IN, ...mappings]), new Set(), file, library);
}

class Registry implements TypeRegistry {
  private readonly followed = new Map<string, Mapping & { via: readonly string[] }>();

  constructor(
    private readonly mappings: ReadonlyMap<string, Mapping>,
    /** The entries that led to this stack. It does not see them, so a template can wrap the type that it replaces. */
    private readonly spent: ReadonlySet<string>,
    /** The template whose types these are. */
    private readonly file: string,
    private readonly library: Library,
  ) {}

  resolve(type: string, _resource: string, problems: Problems): string | Template {
    const { target, file } = this.follow(type);
    if (!namesTemplate(target)) return target;
    const found = findFile(this.library.files, target, file);
    if (!found) throw missingFile(this.library.files, target, problems);
    const template = this.library.load(found.key, found.content, problems);
    if (!template) throw new TemplateError("InvalidTemplate", `The file "${target}" cannot be read as a template.`);
    return template;
  }

  within(type: string): TypeRegistry {
    const { target, file, via } = this.follow(type);
    const key = findFile(this.library.files, target, file)?.key;
    if (key === undefined) return this;
    return new Registry(this.mappings, new Set([...this.spent, ...via.slice(-1)]), key, this.library);
  }

  private follow(type: string): Mapping & { via: readonly string[] } {
    const known = this.followed.get(type);
    if (known) return known;
    const via = new Set<string>();
    let current: Mapping = { target: type, file: this.file };
    for (let step = this.step(type); step; step = this.step(current.target)) {
      if (via.has(step.entry)) {
        const message = `resource_registry maps "${type}" round in a circle: ${[...via, step.entry].join(" > ")}.`;
        throw new TemplateError("RegistryCycle", message);
      }
      via.add(step.entry);
      current = step;
    }
    const result = { target: current.target, file: current.file, via: [...via] };
    this.followed.set(type, result);
    return result;
  }

  /** An exact entry beats a wildcard, and a longer wildcard a shorter one. */
  private step(type: string): (Mapping & { entry: string }) | undefined {
    const exact = this.spent.has(type) ? undefined : this.mappings.get(type);
    if (exact && exact.target !== type) return { ...exact, entry: type };
    if (exact || namesTemplate(type)) return undefined;
    let best: (Mapping & { entry: string }) | undefined;
    for (const [entry, { target, file }] of this.mappings) {
      const matches = entry.endsWith("*") && type.startsWith(entry.slice(0, -1)) && !this.spent.has(entry);
      if (!matches || entry.length < (best?.entry.length ?? 0)) continue;
      const mapped = target.endsWith("*") ? target.slice(0, -1) + type.slice(entry.length - 1) : target;
      if (mapped !== type) best = { entry, target: mapped, file };
    }
    return best;
  }
}
