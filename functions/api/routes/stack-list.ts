import type { Head } from "../../../shared/engine/ports.ts";
import type { StackRecord } from "../../../shared/engine/state.ts";
import { addressedStack, isDeleted, stackById } from "../find-stack.ts";
import { actionNames, type Filters, type Query, statusNames } from "../query.ts";
import type { Reply } from "../reply.ts";
import type { ProjectRequest } from "../request.ts";
import { link, statusText, type View } from "../views/common.ts";
import { stackDetail, stackSummary } from "../views/stack.ts";

type Listed = Pick<Head, "stack" | "tags">;

const FILTERS: Filters<StackRecord> = {
  id: ({ id }) => [id],
  name: ({ name }) => [name],
  stack_name: ({ name }) => [name],
  status: statusNames,
  stack_status: statusNames,
  action: actionNames,
  stack_action: actionNames,
  owner_id: ({ parent }) => [parent?.stackId],
};

const SORT_KEYS = {
  stack_name: ({ name }) => name,
  stack_status: statusText,
  creation_time: ({ createdAt }) => createdAt,
  updated_time: ({ updatedAt }) => updatedAt ?? 0,
  id: ({ id }) => id,
} satisfies Record<string, (stack: StackRecord) => string | number>;

export function listStacks(request: ProjectRequest): Promise<Reply> {
  // A token sees one project, so "all projects" is that one.
  const project = request.query.flag("global_tenant") ? request.project : undefined;
  return list(request, "/stacks", ({ stack, tags }) => ({ ...stackSummary(request, stack, tags), project }));
}

export function listStacksInDetail(request: ProjectRequest): Promise<Reply> {
  return list(request, "/stacks/detail", async ({ stack }) => {
    const found = await stackById(request, stack.id);
    return found && stackDetail(request, found, true);
  });
}

export async function showStack(request: ProjectRequest): Promise<Reply> {
  const withOutputs = request.query.flag("resolve_outputs") ?? true;
  return { body: { stack: stackDetail(request, await addressedStack(request), withOutputs) } };
}

async function list(
  request: ProjectRequest,
  path: string,
  view: (listed: Listed) => View | Promise<View | undefined>,
): Promise<Reply> {
  const { query, endpoint } = request;
  const { limit } = query;
  const isWanted = matcher(query);
  const all = (await candidates(request)).sort(order(query));
  // The marker is sought before filtering, so paging goes on even if its stack has just been deleted.
  const marker = query.text("marker");
  const rest = all.slice(all.findIndex(({ stack }) => stack.id === marker) + 1);
  const page = rest.filter(isWanted).slice(0, limit);
  const last = page[limit - 1];
  return {
    body: {
      stacks: (await Promise.all(page.map(view))).filter((stack) => stack !== undefined),
      links: last && [link("next", `${endpoint}${path}?${query.after(last.stack.id)}`)],
      count: query.flag("with_count") ? all.filter(isWanted).length : undefined,
    },
  };
}

async function candidates({ ports, project, query }: ProjectRequest): Promise<Listed[]> {
  const heads = await ports.catalog.heads(project);
  if (!query.flag("show_nested")) return [...heads];
  const live = heads.filter(({ stack }) => !isDeleted(stack));
  const states = await Promise.all(live.map(({ stack }) => ports.journal.load(stack.id)));
  const nested = states.flatMap((state) => [...(state?.tables.stacks.values() ?? [])]).filter(({ parent }) => parent);
  return [...heads, ...nested.map((stack) => ({ stack, tags: [] }))];
}

function matcher(query: Query): (listed: Listed) => boolean {
  const showsDeleted = query.flag("show_deleted");
  const passesFilters = query.matcher(FILTERS);
  const [all, any] = [query.list("tags"), query.list("tags_any")];
  const [notAll, notAny] = [query.list("not_tags"), query.list("not_tags_any")];
  return ({ stack, tags }) => {
    const has = (tag: string): boolean => tags.includes(tag);
    const isIncluded = all.every(has) && (any.length === 0 || any.some(has));
    const isExcluded = (notAll.length > 0 && notAll.every(has)) || notAny.some(has);
    return isIncluded && !isExcluded && (showsDeleted || !isDeleted(stack)) && passesFilters(stack);
  };
}

function order(query: Query): (a: Listed, b: Listed) => number {
  const known = Object.keys(SORT_KEYS) as (keyof typeof SORT_KEYS)[];
  const keys = [...query.sortKeys(known), "creation_time", "id"] as const;
  const direction = query.isDescending ? -1 : 1;
  return (a, b) => {
    for (const key of keys) {
      const [left, right] = [SORT_KEYS[key](a.stack), SORT_KEYS[key](b.stack)];
      if (left !== right) return left < right ? -direction : direction;
    }
    return 0;
  };
}
