import type { Secret } from "../../../shared/engine/ports.ts";
import { secretNameFault, secretValueFault } from "../../../shared/secret-rules.ts";
import { ApiError, badRequest, entityNotFound } from "../errors.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, readBody } from "../request.ts";
import { onlyFields, text } from "../schema.ts";
import { timeText, type View } from "../views/common.ts";

const secretFields = onlyFields({ value: text });

export async function listSecrets({ ports, project }: ProjectRequest): Promise<Reply> {
  return { body: { secrets: (await ports.secrets.list(project)).map(summary) } };
}

export async function showSecret(request: ProjectRequest): Promise<Reply> {
  const secret = await findSecret(request);
  return { body: { secret: { ...summary(secret), value: secret.value } } };
}

export async function putSecret(request: ProjectRequest): Promise<Reply> {
  const { ports, project } = request;
  const secret = { name: nameIn(request), ...readBody(request, secretFields), updatedAt: ports.now() };
  const fault = secretValueFault(secret.value);
  if (fault) throw new ApiError(413, "RequestLimitExceeded", fault);
  await ports.secrets.put(project, secret);
  return { body: { secret: summary(secret) } };
}

export async function deleteSecret(request: ProjectRequest): Promise<Reply> {
  const { name } = await findSecret(request);
  await request.ports.secrets.remove(request.project, name);
  return { status: 204 };
}

async function findSecret(request: ProjectRequest): Promise<Secret> {
  const name = nameIn(request);
  const secret = await request.ports.secrets.get(request.project, name);
  if (!secret) throw entityNotFound("Secret", name);
  return secret;
}

/** Not in the path: a name may hold slashes, and API Gateway decodes those before Hearth sees them. */
function nameIn({ query }: ProjectRequest): string {
  const name = query.text("name");
  if (name === undefined) throw badRequest("The request needs the secret's name, as in ?name=db_password.");
  const fault = secretNameFault(name);
  if (fault) throw badRequest(fault);
  return name;
}

function summary({ name, updatedAt, madeBy }: Secret): View {
  return { name, updated_at: timeText(updatedAt), made_by_stack: madeBy !== undefined };
}
