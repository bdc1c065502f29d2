import { LIMITS } from "../limits.ts";
import type { Nested } from "../resources/context.ts";
import type { Blueprint, Program, ResourceDefinition } from "../template/blueprint.ts";
import { Problems, Refusal, TemplateError } from "../template/diagnostics.ts";
import { bindMembers, bindTemplate } from "./bind.ts";
import { buildFrame, type Frame, type FrameSource } from "./frame.ts";
import { bindHeld, enforceTimeout } from "./held-template.ts";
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
    const bound = await bindTemplate(
      run,
      {
        stackId,
        template: program.template,
        values: program.parameters,
        secret: run.ledger.root.secretParameters ?? [],
      },
      problems,
    );
    return { ...bound, stackId, parent: undefined, registry: program.registry, problems, allSecret: false };
  });
}

/** The resource that a stack is nested behind. */
export interface Owner {
  readonly frame: Frame;
  readonly definition: ResourceDefinition;
  readonly record: ResourceRecord;
}

export function openNested(
  run: Run,
  { frame: parent, definition, record }: Owner,
  nested: Nested,
  name: string,
): Promise<Frame> {
  if (parent.depth >= LIMITS.nestingDepth) {
    const message = `Stacks may be nested ${LIMITS.nestingDepth} deep at most. Does a template include itself?`;
    throw new TemplateError("LimitExceeded", message);
  }
  const stackId = record.nestedStackId ?? addNestedStack(run, record, name);
  if ("source" in nested) enforceTimeout(run, record, stackId, nested.timeoutMinutes);
  return open(run, record.properties, stackId, async () => {
    const problems = (run.rehearsal ? parent.problems : new Problems()).within(record.name);
    if ("source" in nested) return bindHeld(run, { frame: parent, definition, record }, nested, stackId, problems);
    const secret = record.secretProperties;
    const bound =
      "template" in nested
        ? await bindTemplate(run, { stackId, template: nested.template, values: nested.parameters, secret }, problems)
        : { ...bindMembers(nested.members(), definition), spares: nested.pace?.spares };
    const registry = parent.registry.within(record.type, record.name);
    return { ...bound, stackId, parent, registry, problems, allSecret: !bound.template && secret.length > 0 };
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

/** Once in an operation: makes the stack's records match its blueprint's list of resources. */
function enrol(run: Run, { stackId, template, blueprint, order, secretParameters, parent, spares }: Frame): void {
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
    members: [...blueprint.resources.keys()].filter((name) => !spares?.includes(name)),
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
