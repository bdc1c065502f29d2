import { signalResource } from "../../../shared/engine/signals.ts";
import { LIMITS } from "../../../shared/limits.ts";
import { DEPLOYMENT_TYPES, JOB_KEY } from "../../../shared/resources/software/job.ts";
import { withShortStreams } from "../../../shared/resources/software/results.ts";
import { stringifyJson } from "../../../shared/template/json.ts";
import { EMPTY_MAP, isMap, kindOf } from "../../../shared/template/value.ts";
import { ApiError, badRequest, entityNotFound } from "../errors.ts";
import type { GuestRequest } from "../guest.ts";
import type { Reply } from "../reply.ts";
import { parseBody, pathParameter } from "../request.ts";

/** A signal whose URL names the job that it is for, so that a late one cannot pass for the answer to the next. */
export async function reportResult(request: GuestRequest): Promise<Reply> {
  const { ports, state, resource, event } = request;
  if (!Object.values(DEPLOYMENT_TYPES).includes(resource.implementation))
    throw entityNotFound("Software Deployment", resource.name);
  const body = event.body ? parseBody(request) : EMPTY_MAP;
  if (!isMap(body)) throw badRequest(`A deployment's result must be a JSON object, not ${kindOf(body)}.`);
  // heat-config-notify sends up to 950 kB of what a script printed, and does not try again with less.
  const result = new Map(withShortStreams(body)).set(JOB_KEY, pathParameter(request, "id"));
  if (Buffer.byteLength(stringifyJson(result)) > LIMITS.signalBytes)
    throw new ApiError(413, "RequestLimitExceeded", `The outputs are larger than ${LIMITS.signalBytes} bytes.`);
  await signalResource(ports, state.root.id, resource.uid, result);
  return { body: null };
}
