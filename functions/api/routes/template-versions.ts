import { VERSIONS } from "../../../shared/dialects/heat/all-versions.ts";
import type { Version } from "../../../shared/dialects/heat/version-table.ts";
import { didYouMean } from "../../../shared/template/diagnostics.ts";
import { ApiError } from "../errors.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, pathParameter } from "../request.ts";

export function listTemplateVersions(): Reply {
  const versions = VERSIONS.map((one) => {
    const [version, ...aliases] = namesOf(one);
    return { version, type: one.dialect.name, aliases };
  });
  return { body: { template_versions: versions } };
}

export function listFunctions(request: ProjectRequest): Reply {
  const name = pathParameter(request, "version");
  const version = VERSIONS.find((one) => namesOf(one).includes(name));
  if (!version) {
    const hint = didYouMean(name, VERSIONS.flatMap(namesOf));
    throw new ApiError(404, "NotFound", `There is no template version "${name}".${hint}`);
  }
  const inConditions = request.query.flag("with_condition_func") ? version.conditionFunctions : [];
  const functions = [...new Map([...version.functions, ...inConditions])].flatMap(([functions, entry]) =>
    "removedFor" in entry ? [] : { functions, description: entry.description },
  );
  return { body: { template_functions: functions } };
}

function namesOf({ key, date, release }: Version): string[] {
  return (release ? [date, release] : [date]).map((name) => `${key}.${name}`);
}
