import * as z from "zod";
import type { Settings } from "../../shared/engine/admission.ts";
import type { UpdateRequest } from "../../shared/engine/update.ts";
import { LIMITS } from "../../shared/limits.ts";
import type { Bundle } from "../../shared/template/bundle.ts";
import { EMPTY_MAP, type ValueMap } from "../../shared/template/value.ts";
import { type ProjectRequest, readBody } from "./request.ts";

const map = z.custom<ValueMap>((value) => value instanceof Map, "must be a JSON object.");
const text = z.string("must be a string.");
const document = z.union([z.string(), map], {
  error: ({ input }) => (input === undefined || input === null ? "is missing." : "must be a string or a JSON object."),
});

function refused(advice: string): z.ZodType {
  return z.literal([null, ""], `is not supported. ${advice}`).optional();
}

/** The fields that say what to deploy. Clients send null for what they leave out. */
export const bundleFields = z.object({
  template_url: refused("Hearth fetches nothing: send the template itself as template."),
  files_container: refused("Hearth fetches nothing: send the files themselves as files."),
  template: document,
  template_name: text.nullish(),
  files: z.map(text, document, "must be a JSON object.").nullish(),
  environment: document.nullish(),
  environment_files: z.array(text, "must be a list of keys of files.").nullish(),
  parameters: map.nullish(),
});

const tag = text
  .max(LIMITS.tagCharacters, `is longer than the limit of ${LIMITS.tagCharacters} characters.`)
  .regex(/^[^,]*$/, "must not contain a comma.");

const tags = z.preprocess(
  (value) => (typeof value === "string" ? value.split(",").filter(Boolean) : value),
  z
    .array(tag, "must be a list, or a string with commas between the tags.")
    .max(LIMITS.tagsPerStack, `has more than the limit of ${LIMITS.tagsPerStack} entries.`),
);

const MINUTES_RULE = "must be a whole number of minutes, with at most 7 digits.";
const minutes = z
  .union([z.bigint(), z.number(), z.string()], MINUTES_RULE)
  .refine((value) => /^\d{1,7}$/.test(String(value)), MINUTES_RULE)
  .transform(Number);

/** The fields of a request that starts an operation. */
export const operationFields = bundleFields.extend({
  adopt_stack_data: refused("Hearth cannot adopt a stack."),
  tags: tags.nullish(),
  timeout_mins: minutes.nullish(),
  disable_rollback: z.union([z.boolean(), z.stringbool()], "must be true or false.").nullish(),
});

export function toBundle(fields: z.output<typeof bundleFields>): Bundle {
  return {
    template: fields.template,
    templateName: fields.template_name || "template",
    files: fields.files ?? new Map(),
    environment: fields.environment ?? EMPTY_MAP,
    environmentFiles: fields.environment_files ?? [],
    parameters: fields.parameters ?? EMPTY_MAP,
  };
}

const patchFields = operationFields.extend({
  template: document.nullish(),
  clear_parameters: z.array(text, "must be a list of parameter names.").nullish(),
});

/** Those that the request leaves out are undefined. */
export function toSettings(
  fields: Pick<z.output<typeof operationFields>, "tags" | "timeout_mins" | "disable_rollback">,
): Partial<Settings> {
  return {
    tags: fields.tags ? [...new Set(fields.tags)] : undefined,
    // Heat reads 0 as "the default".
    timeoutMinutes: fields.timeout_mins || undefined,
    rollsBack: typeof fields.disable_rollback === "boolean" ? !fields.disable_rollback : undefined,
  };
}

/** A PUT says everything, and a PATCH only what changes. */
export function readUpdate(request: ProjectRequest, method: "PUT" | "PATCH"): UpdateRequest {
  if (method === "PUT") {
    const fields = readBody(request, operationFields);
    const settings = toSettings(fields);
    return { ...settings, tags: settings.tags ?? [], bundle: toBundle(fields) };
  }
  const fields = readBody(request, patchFields);
  const { templateName: name, ...sent } = toBundle({ ...fields, template: "" });
  const template = fields.template ? { source: fields.template, name } : undefined;
  return { ...toSettings(fields), changes: { ...sent, template, clearParameters: fields.clear_parameters ?? [] } };
}
