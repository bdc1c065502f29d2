import { shownId } from "../../../shared/engine/shown-id.ts";
import type { ResourceRecord } from "../../../shared/engine/state.ts";
import { addressedStack } from "../find-stack.ts";
import { addressedMember, membersOf } from "../members.ts";
import { actionNames, type Filters, statusNames } from "../query.ts";
import type { Reply } from "../reply.ts";
import type { ProjectRequest } from "../request.ts";
import { metadataView, resourceDetail, resourceSummary } from "../views/resource.ts";

const FILTERS: Filters<ResourceRecord> = {
  name: ({ name }) => [name],
  type: ({ type, implementation }) => [type, implementation],
  status: statusNames,
  action: actionNames,
  physical_resource_id: (resource) => [shownId(resource)],
};

export async function listResources(request: ProjectRequest): Promise<Reply> {
  const { query, endpoint } = request;
  query.refuseOthersThan([...Object.keys(FILTERS), "nested_depth", "with_detail"]);
  const isWanted = query.matcher(FILTERS);
  const view = query.flag("with_detail") ? resourceDetail : resourceSummary;
  const members = membersOf(await addressedStack(request), query.count("nested_depth"));
  const resources = members.filter(({ resource }) => isWanted(resource)).map((member) => view(endpoint, member));
  return { body: { resources } };
}

export async function showResource(request: ProjectRequest): Promise<Reply> {
  const member = await addressedMember(request);
  return { body: { resource: resourceDetail(request.endpoint, member, request.query.all("with_attr")) } };
}

export async function showMetadata(request: ProjectRequest): Promise<Reply> {
  const { resource } = await addressedMember(request);
  return { body: { metadata: metadataView(resource) } };
}
