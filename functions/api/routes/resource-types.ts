import { RESOURCE_TYPES } from "../../../shared/resources/registry.ts";
import type { ResourceType } from "../../../shared/resources/resource-type.ts";
import { withAllowance } from "../../../shared/template/allowance.ts";
import { didYouMean, TemplateError } from "../../../shared/template/diagnostics.ts";
import { Pattern } from "../../../shared/template/pattern.ts";
import { compareText } from "../../../shared/template/text.ts";
import { badRequest, entityNotFound } from "../errors.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, pathParameter } from "../request.ts";
import { typeDetail } from "../views/resource-type.ts";
import { wrappingTemplate } from "../views/wrapping-template.ts";

const SUPPORT_STATUSES = ["supported", "deprecated", "unsupported", "hidden", "unknown"];

export async function listResourceTypes({ query }: ProjectRequest): Promise<Reply> {
  // Every type that Hearth has is supported.
  const status = query.choice("support_status", SUPPORT_STATUSES) ?? "supported";
  const types = status === "supported" ? await typesMatching(query.text("name") ?? "") : [];
  const isDescribed = query.flag("with_description");
  const views = types.map(({ name, description }) => (isDescribed ? { resource_type: name, description } : name));
  return { body: { resource_types: views } };
}

export function showResourceType(request: ProjectRequest): Reply {
  return { body: typeDetail(addressedType(request)) };
}

export function showWrappingTemplate(request: ProjectRequest): Reply {
  const dialect = request.query.choice("template_type", ["hot", "cfn"]) ?? "cfn";
  return { body: wrappingTemplate(addressedType(request), dialect) };
}

async function typesMatching(source: string): Promise<ResourceType[]> {
  const types = [...RESOURCE_TYPES.values()].sort((a, b) => compareText(a.name, b.name));
  try {
    return await withAllowance(async () => {
      const pattern = new Pattern(source);
      return types.filter(({ name }) => pattern.matchStart(name) !== undefined);
    });
  } catch (error) {
    throw error instanceof TemplateError ? badRequest(`Cannot filter by this name. ${error.message}`) : error;
  }
}

function addressedType(request: ProjectRequest): ResourceType {
  const name = pathParameter(request, "type");
  const type = RESOURCE_TYPES.get(name);
  if (!type) throw entityNotFound("Resource Type", name, didYouMean(name, RESOURCE_TYPES.keys()));
  return type;
}
