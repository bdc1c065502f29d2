import type { Program, Template } from "../../template/blueprint.ts";
import type { Bundle } from "../../template/bundle.ts";
import type { Problems } from "../../template/diagnostics.ts";
import type { Document } from "../../template/document.ts";
import type { Value, ValueMap } from "../../template/value.ts";
import { readMapDocument } from "../shape.ts";
import { undeclared } from "./binding.ts";
import { type Environment, readEnvironment } from "./environment.ts";
import { createRegistry, type Library } from "./registry.ts";
import { parseTemplate } from "./template.ts";

export function compileHeat(entry: Document<ValueMap>, bundle: Bundle, problems: Problems): Program | undefined {
  const { templateName: file, files } = bundle;
  const environment = readEnvironment(bundle, entry, problems);
  const template = parseTemplate(entry, { file, files }, environment.defaults, problems);
  return (
    template && {
      template,
      parameters: declaredValues(environment, template, problems),
      registry: createRegistry(environment.registry, file, createLibrary(files, environment)),
      get environment(): ValueMap {
        return environment.toValue({ masked: true });
      },
    }
  );
}

/** Done here, and not left to `instantiate`, to point at the line in the environment. */
function declaredValues(environment: Environment, template: Template, problems: Problems): ValueMap {
  const values = new Map<string, Value>();
  for (const [name, { value, at }] of environment.parameters) {
    if (template.parameters.has(name)) {
      values.set(name, value);
    } else {
      problems.error("UnknownParameter", undeclared(name, template.parameters.keys(), problems), at);
    }
  }
  return values;
}

/** Parses each nested template once, however many stacks use it. */
function createLibrary(files: Bundle["files"], { defaults }: Environment): Library {
  const loaded = new Map<string, { content: string | ValueMap; template: Template | undefined }>();
  return {
    files,
    load(file, content, problems) {
      // A text that a template computes may differ from one stack to the next.
      if (loaded.get(file)?.content !== content) {
        const document = readMapDocument(content, file, "A template", problems);
        loaded.set(file, {
          content,
          template: document && parseTemplate(document, { file, files }, defaults, problems),
        });
      }
      return loaded.get(file)?.template;
    },
  };
}
