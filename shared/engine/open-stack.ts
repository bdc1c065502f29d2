import { LIMITS } from "../limits.ts";
import { checkCustomConstraints } from "../resources/constraints.ts";
import type { Nested } from "../resources/context.ts";
import type { Blueprint, Program, Template } from "../template/blueprint.ts";
import { Problems, Refusal, TemplateError } from "../template/diagnostics.ts";
import { UNKNOWN } from "../template/unknown.ts";
import { EMPTY_MAP, type ValueMap } from "../template/value.ts";
import { buildFrame, type Frame, type FrameSource } from "./frame.ts";
import { addResource, addStack, addVisit } from "./records.ts";
import type { Run } from "./run.ts";
import { nestedStackId } from "./stack-id.ts";
import { setStackStanding } from "./standing.ts";
import type { ResourceRecord } from "./state.ts";

// Every round needs the frames of the stacks in progress, so a warm process keeps them for as long as their inputs.
const frames = new WeakMap<object, { readonly key: string; readonly frame: Frame }>();

export function openRoot(run: Run, program: Program): Promise<Frame> {
  const stackId = run.ledger.root.id;
  return open(run, program, stackId, async () => {
    const problems = run.rehearsal?.problems ?? new Problems();
    const bound = await bind(run, stackId, program.template, program.parameters, [], problems);
    return { ...bound, stackId, parent: undefined, registry: program.registry, problems, allSecret: false };
  });
}

export function openNested(
  run: Run,
  parent: Frame,
  owner: ResourceRecord,
  nested: Nested,
  name: string,
): Promise<Frame> {
  if (parent.depth >= LIMITS.nestingDepth) {
    const message = `Stacks may be nested ${LIMITS.nestingDepth} deep at most. Does a template include itself?`;
    throw new TemplateError("LimitExceeded", message);
  }
  const stackId = owner.nestedStackId ?? addNestedStack(run, owner, name);
  return open(run, owner.properties, stackId, async () => {
    const problems = (run.rehearsal ? parent.problems : new Problems()).within(owner.name);
    const common = { stackId, parent, registry: parent.registry.within(owner.type, owner.name), problems };
    if ("template" in nested) {
      const bound = await bind(run, stackId, nested.template, nested.parameters, owner.secretProperties, problems);
      return { ...common, ...bound, allSecret: false };
    }
    const resources = new Map(nested.members().map((member) => [member.name, member]));
    const blueprint = { parameters: EMPTY_MAP, resources, outputs: [], needsZones: false };
    return {
      ...common,
      template: undefined,
      blueprint,
      secretParameters: [],
      allSecret: owner.secretProperties.length > 0,
      zones: null,
    };
  });
}

function addNestedStack({ ledger }: Run, owner: ResourceRecord, name: string): string {
  const id = nestedStackId(ledger.root.id, ledger.nextSerial());
  addStack(ledger, { id, name, parent: { stackId: owner.stackId, resourceUid: owner.uid } });
  ledger.resources.patch(owner.uid, { nestedStackId: id, physicalId: id });
  return id;
}

async function open(run: Run, inputs: object, stackId: string, source: () => Promise<FrameSource>): Promise<Frame> {
  const { ledger, rehearsal } = run;
  const key = `${stackId} ${ledger.operation.id} ${ledger.root.deployment} ${rehearsal !== undefined}`;
  const cached = frames.get(inputs);
  const frame = cached?.key === key ? cached.frame : buildFrame(await source());
  if (!rehearsal && frame.problems.blocksDeployment) throw new Refusal(frame.problems.all);
  frames.set(inputs, { key, frame });
  if (!ledger.visits.get(stackId)) enrol(run, frame);
  return frame;
}

async function bind(
  run: Run,
  stackId: string,
  template: Template,
  values: ValueMap,
  secret: readonly string[],
  problems: Problems,
): Promise<Pick<FrameSource, "template" | "blueprint" | "secretParameters" | "zones">> {
  const { ledger, options, rehearsal } = run;
  const stack = {
    id: stackId,
    name: ledger.stacks.require(stackId).name,
    project: ledger.root.project,
    region: options.ports?.region ?? UNKNOWN,
  };
  const partial = rehearsal?.partial === true && stackId === ledger.root.id;
  const blueprint = template.instantiate({ values, secret: new Set(secret), partial, stack }, problems);
  const definitions = [...template.parameters.values()];
  const secretParameters = definitions
    .filter(({ name, hidden }) => hidden || secret.includes(name))
    .map(({ name }) => name);
  for (const parameter of definitions.filter(({ customConstraints }) => customConstraints.length > 0)) {
    const value = blueprint.parameters.get(parameter.name) ?? UNKNOWN;
    const ask = run.lookups.get.bind(run.lookups);
    await checkCustomConstraints(
      { parameter, value, secret: secretParameters.includes(parameter.name), ask },
      problems,
    );
  }
  return { template, blueprint, secretParameters, zones: null };
}

/** Once in an operation: makes the stack's records match its blueprint's list of resources. */
function enrol(run: Run, { stackId, template, blueprint, order, secretParameters, parent }: Frame): void {
  const { ledger } = run;
  for (const record of ledger.resourcesOf(stackId)) if (!blueprint.resources.has(record.name)) run.retire(record);
  const added = order.filter(({ name }) => ledger.lives(stackId, name).length === 0);
  requireRoom(run, added.length, blueprint);
  for (const definition of added) addResource(ledger, stackId, definition);

  const isNew = ledger.stacks.require(stackId).action === "INIT" || ledger.ownerOf(stackId)?.action === "CREATE";
  addVisit(ledger, stackId, isNew ? "create" : "update");
  const fields = {
    description: template?.description ?? "",
    templateFile: parent && template?.file,
    parameters: blueprint.parameters,
    secretParameters,
    members: [...blueprint.resources.keys()],
  };
  if (!parent) ledger.stacks.patch(stackId, fields);
  else
    setStackStanding(
      ledger,
      stackId,
      { action: isNew ? "CREATE" : "UPDATE", status: "IN_PROGRESS" },
      { ...fields, updatedAt: isNew ? undefined : ledger.now },
    );
}

function requireRoom(run: Run, added: number, { resources }: Blueprint): void {
  if (run.liveResourceCount + added <= LIMITS.resourcesPerRootStack) return;
  const message = `A stack may have ${LIMITS.resourcesPerRootStack} resources at most, nested ones included. Split it in two.`;
  throw new TemplateError("LimitExceeded", message, resources.values().next().value?.at);
}
