import { shownId } from "../../../shared/engine/shown-id.ts";
import type { ResourceRecord } from "../../../shared/engine/state.ts";
import { MASK, maskEntries } from "../../../shared/template/mask.ts";
import type { ValueMap } from "../../../shared/template/value.ts";
import type { Member } from "../members.ts";
import { link, resourceUrl, stackUrl, statusText, timeText, type View } from "./common.ts";

export function resourceSummary(endpoint: string, { state, stack, resource, nested, requiredBy }: Member): View {
  const url = stackUrl(endpoint, stack);
  return {
    resource_name: resource.name,
    logical_resource_id: resource.name,
    physical_resource_id: shownId(resource) ?? "",
    resource_type: resource.type,
    resource_status: statusText(resource),
    resource_status_reason: resource.reason,
    creation_time: timeText(resource.createdAt),
    updated_time: timeText(resource.updatedAt ?? resource.createdAt),
    required_by: requiredBy,
    parent_resource: stack.parent && state.tables.resources.get(stack.parent.resourceUid)?.name,
    links: [
      link("self", resourceUrl(url, resource.name)),
      link("stack", url),
      ...(nested ? [link("nested", stackUrl(endpoint, nested))] : []),
    ],
  };
}

export function resourceDetail(endpoint: string, member: Member, extraAttributes: readonly string[] = []): View {
  const { description, properties, secretProperties } = member.resource;
  return {
    ...resourceSummary(endpoint, member),
    description,
    attributes: attributesView(member, extraAttributes),
    properties: maskEntries(properties, secretProperties),
  };
}

export function metadataView({ metadata, secretMetadata }: ResourceRecord): ValueMap {
  return secretMetadata ? maskEntries(metadata, [...metadata.keys()]) : metadata;
}

function attributesView({ resource, nested }: Member, extra: readonly string[]): ValueMap {
  // The outputs of a nested template are its resource's attributes.
  const outputs = nested?.templateFile === undefined ? [] : nested.outputs;
  const attributes = new Map(resource.attributes);
  // `show` repeats the others, secret ones too, so it is given only on request.
  if (!extra.includes("show")) attributes.delete("show");
  for (const { name, value, secret } of outputs) attributes.set(name, secret ? MASK : value);
  for (const name of extra) if (!attributes.has(name)) attributes.set(name, null);
  const { secretAttributes } = resource;
  return maskEntries(attributes, secretAttributes.length > 0 ? [...secretAttributes, "show"] : []);
}
