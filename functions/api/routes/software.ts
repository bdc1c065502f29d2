import { subjectOf } from "../../../shared/engine/notes.ts";
import type { ResourceRecord } from "../../../shared/engine/state.ts";
import { CONFIGS, type Config } from "../../../shared/resources/software/config.ts";
import {
  type AgentMemory,
  COLLECTOR_KEY,
  currentJob,
  DEPLOYMENT_TYPES,
  type Deployment,
} from "../../../shared/resources/software/job.ts";
import { compareText } from "../../../shared/template/text.ts";
import { entityNotFound } from "../errors.ts";
import { isDeleted } from "../find-stack.ts";
import type { GuestRequest } from "../guest.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, pathParameter } from "../request.ts";
import {
  configDetail,
  configForGuest,
  configSummary,
  deploymentView,
  type StoredConfig,
  type StoredDeployment,
} from "../views/software.ts";

/** What os-collect-config and Hearth's poller fetch. */
export function showGuestMetadata({ state, resource, query }: GuestRequest): Reply {
  const collector = (resource.memory as Partial<AgentMemory> | undefined)?.collector;
  if (!collector) throw entityNotFound("Server", resource.name);
  // While a server gets a new instance, both hold its token. The poller says which one it is on.
  const instance = query.text("instance") ?? resource.physicalId;
  const isOwn = [...state.tables.parts.values()].some(({ owner, id }) => owner === resource.uid && id === instance);
  const jobs = isOwn ? jobsOf([...state.tables.resources.values()], instance) : [];
  const metadata = Object.fromEntries(resource.metadata);
  return { body: { ...metadata, [COLLECTOR_KEY]: collector, deployments: jobs.map(configForGuest) } };
}

export async function listDeployments(request: ProjectRequest): Promise<Reply> {
  const server = request.query.text("server_id");
  const all = deploymentsIn(await allResources(request));
  const wanted = all.filter(({ deployment }) => !server || deployment.settings.server === server);
  return { body: { software_deployments: wanted.map(deploymentView) } };
}

export async function showDeployment(request: ProjectRequest): Promise<Reply> {
  const id = pathParameter(request, "id");
  const found = deploymentsIn(await allResources(request)).find(({ deployment }) => deployment.id === id);
  if (!found) throw entityNotFound("Software Deployment", id);
  return { body: { software_deployment: deploymentView(found) } };
}

export async function showServerConfigs(request: ProjectRequest): Promise<Reply> {
  return { body: { metadata: jobsOf(await allResources(request), pathParameter(request, "id")).map(configDetail) } };
}

export async function listConfigs(request: ProjectRequest): Promise<Reply> {
  const all = configsIn(await allResources(request)).sort((a, b) => compareText(a.id, b.id));
  const marker = request.query.text("marker") ?? "";
  const page = all.filter(({ id }) => id > marker).slice(0, request.query.limit);
  return { body: { software_configs: page.map(configSummary) } };
}

export async function showConfig(request: ProjectRequest): Promise<Reply> {
  const id = pathParameter(request, "id");
  const found = configsIn(await allResources(request)).find((config) => config.id === id);
  if (!found) throw entityNotFound("Software Config", id);
  return { body: { software_config: configDetail(found) } };
}

/** An id does not lead to its stack, so these routes read all of the project's. */
async function allResources({ ports, project }: ProjectRequest): Promise<ResourceRecord[]> {
  const heads = (await ports.catalog.heads(project)).filter(({ stack }) => !isDeleted(stack));
  const states = await Promise.all(heads.map(({ stack }) => ports.journal.load(stack.id)));
  return states.flatMap((state) => [...(state?.tables.resources.values() ?? [])]);
}

function deploymentsIn(records: readonly ResourceRecord[]): StoredDeployment[] {
  const types = Object.values(DEPLOYMENT_TYPES);
  return records.flatMap((record) => {
    const deployment = types.includes(record.implementation) ? (record.memory as Deployment | undefined) : undefined;
    const job = deployment && currentJob(deployment);
    return job ? { record, deployment, job } : [];
  });
}

function jobsOf(records: readonly ResourceRecord[], server: string | undefined): StoredConfig[] {
  return deploymentsIn(records)
    .flatMap(({ deployment, job }) => (deployment.settings.server === server ? job : []))
    .sort((a, b) => compareText(a.config.name, b.config.name));
}

function configsIn(records: readonly ResourceRecord[]): StoredConfig[] {
  const written = records.flatMap(({ ownId: id, createdAt, notes }) =>
    (notes.get(subjectOf(CONFIGS, id)) ?? []).map((config) => ({ id, createdAt, config: config as Config })),
  );
  return [...written, ...deploymentsIn(records).map(({ job }) => job)];
}
