import { toValue } from "../../../shared/template/value.ts";
import type { Found } from "../find-stack.ts";
import { type Member, membersOf } from "../members.ts";
import type { Sources } from "../sources.ts";
import type { View } from "./common.ts";

/** The document that adopt takes. It holds hidden values as they are. */
export function exportView(found: Found, sources: Sources): View {
  const { root } = found.state;
  const byStack = new Map<string, Member[]>();
  for (const member of membersOf(found, Infinity)) {
    const members = byStack.get(member.stack.id) ?? [];
    byStack.set(member.stack.id, members);
    members.push(member);
  }

  function stackView({ id, name, action, status }: Found["stack"]): View {
    const resources = (byStack.get(id) ?? []).map((one) => [one.resource.name, toValue(memberView(one))] as const);
    return { name, id, action, status, project_id: root.project, resources: new Map(resources) };
  }

  /** As in Heat, a resource with a stack behind it is shown as that stack. Its template is among the root's files. */
  function memberView({ resource, nested }: Member): View {
    const { name, type, action, status, metadata, physicalId } = resource;
    const own = { name, type, action, status, metadata, resource_id: physicalId ?? null, resource_data: {} };
    return nested ? { ...own, ...stackView(nested) } : own;
  }

  return {
    ...stackView(found.stack),
    stack_user_project_id: root.project,
    tags: root.tags,
    template: sources.templateOf(found.stack) ?? null,
    environment: sources.environment(),
    files: sources.files,
  };
}
