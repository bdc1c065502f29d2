import { hasAttribute } from "../resources/attributes.ts";
import { storedType } from "../resources/registry.ts";
import type { NestedStack, ResourceType } from "../resources/resource-type.ts";
import type { WatchfulScope } from "../template/computed.ts";
import { didYouMean, TemplateError } from "../template/diagnostics.ts";
import { type Expression, evaluate, type FacadePart } from "../template/expression.ts";
import { selectPath } from "../template/path.ts";
import { UNKNOWN, unknown } from "../template/unknown.ts";
import type { Value, ValueList } from "../template/value.ts";
import type { Frame } from "./frame.ts";
import type { Run } from "./run.ts";
import type { ResourceRecord } from "./state.ts";

/** The id of a resource that has not had its turn. */
const PENDING_REFERENCE = unknown("pending resource");

export interface Evaluated {
  readonly value: Value;
  /** A secret went into it. */
  readonly secret: boolean;
}

export function evaluateIn(run: Run, frame: Frame, expression: Expression): Evaluated {
  if (expression.kind === "literal") return { value: expression.value, secret: frame.allSecret };
  const scope = new StackScope(run, frame);
  return { value: evaluate(expression, scope), secret: scope.readSecret || frame.allSecret };
}

/** Answers one expression's questions from the state, and notices when an answer is secret. */
class StackScope implements WatchfulScope {
  readSecret = false;
  readonly hasReadSecret = (): boolean => this.readSecret;

  constructor(
    private readonly run: Run,
    private readonly frame: Frame,
  ) {}

  parameter(name: string): Value | undefined {
    if (this.frame.secretParameters.includes(name)) this.readSecret = true;
    return this.frame.blueprint.parameters.get(name);
  }

  reference(resource: string): Value {
    const record = this.finished(resource);
    return record ? this.referenceOf(record) : PENDING_REFERENCE;
  }

  attribute(resource: string, name: string, path: ValueList): Value {
    const record = this.finished(resource);
    const type = this.frame.types.get(resource);
    if (type) requireAttribute(type, resource, name);
    return record && type ? this.attributeOf(record, type, name, path) : UNKNOWN;
  }

  allAttributes(resource: string): Value {
    const record = this.finished(resource);
    const type = this.frame.types.get(resource);
    if (!record || !type) return UNKNOWN;
    // A group's `attributes` means nothing without a name after it.
    const isPlain = (name: string): boolean =>
      name !== "show" && !(name === "attributes" && type.hasDynamicAttribute?.(name));
    const names = Object.keys(type.attributes).filter(isPlain);
    return new Map(names.map((name) => [name, this.attributeOf(record, type, name, [])]));
  }

  facade(part: FacadePart): Value {
    const owner = this.run.ledger.ownerOf(this.frame.stackId);
    // A provider template is often validated by itself.
    if (!owner && this.run.rehearsal?.partial) return UNKNOWN;
    if (!owner) throw new TemplateError("NoFacade", "It works only in a nested template, and this is the top one.");
    if (part === "metadata" && owner.secretMetadata) this.readSecret = true;
    return { metadata: owner.metadata, update_policy: owner.updatePolicy, deletion_policy: owner.deletionPolicy }[part];
  }

  zones(): Value {
    return this.frame.zones;
  }

  private finished(resource: string): ResourceRecord | undefined {
    const { resources } = this.frame.blueprint;
    if (!resources.has(resource)) {
      throw new TemplateError(
        "UnknownResource",
        `There is no resource named "${resource}".${didYouMean(resource, resources.keys())}`,
      );
    }
    const record = this.run.ledger.current(this.frame.stackId, resource);
    const visit = this.run.ledger.visits.get(record?.uid);
    return visit?.state === "done" || visit?.again ? record : undefined;
  }

  private referenceOf(record: ResourceRecord): Value {
    if (record.secretReference || record.secretId) this.readSecret = true;
    return record.reference;
  }

  private attributeOf(record: ResourceRecord, type: ResourceType, name: string, path: ValueList): Value {
    if (this.run.rehearsal?.undecided.has(record.uid)) return UNKNOWN;
    const nested = record.nestedStackId
      ? type.nestedAttribute?.(this.nestedStack(record.nestedStackId), name, path)
      : undefined;
    if (nested !== undefined) return nested;
    if (record.secretAttributes.includes(name)) this.readSecret = true;
    const fallback = name === "show" && !type.cloudFree ? record.attributes : null;
    const steps = type.attributePath?.(name, path, record) ?? path;
    return selectPath(record.attributes.get(name) ?? fallback, steps) ?? null;
  }

  private nestedStack(stackId: string): NestedStack {
    const { ledger } = this.run;
    const stack = ledger.stacks.require(stackId);
    const member = (name: string): ResourceRecord => {
      const record = ledger.current(stackId, name);
      if (record) return record;
      throw new TemplateError(
        "UnknownMember",
        `The nested stack has no resource named "${name}".${didYouMean(name, stack.members)}`,
      );
    };
    return {
      members: stack.members,
      output: (name) => {
        const output = stack.outputs.find((one) => one.name === name);
        if (!output) {
          const hint = didYouMean(
            name,
            stack.outputs.map((one) => one.name),
          );
          throw new TemplateError("UnknownMemberAttribute", `The nested template has no output "${name}".${hint}`);
        }
        if (output.error)
          throw new TemplateError("OutputFailed", `The nested output "${name}" failed: ${output.error}`);
        if (output.secret) this.readSecret = true;
        return output.value;
      },
      reference: (name) => this.referenceOf(member(name)),
      attribute: (name, attribute, path) => {
        const record = member(name);
        const type = storedType(record.implementation);
        if (!type) return UNKNOWN;
        requireAttribute(type, name, attribute, "UnknownMemberAttribute");
        return this.attributeOf(record, type, attribute, path);
      },
    };
  }
}

function requireAttribute(type: ResourceType, resource: string, name: string, code = "UnknownAttribute"): void {
  if (hasAttribute(type, name)) return;
  const names = Object.keys(type.attributes);
  const hint = didYouMean(name, names) || (names.length > 0 ? ` It has ${names.join(", ")}.` : "");
  throw new TemplateError(code, `Resource "${resource}" has no attribute "${name}".${hint}`);
}
