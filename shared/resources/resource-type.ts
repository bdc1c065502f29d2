import type { Value, ValueList, ValueMap } from "../template/value.ts";
import type { Context, Topic } from "./context.ts";
import type { Fields, PropertiesOf } from "./schema.ts";
import type { Arrival, Receipt } from "./signals.ts";

export interface AttributeSchema {
  readonly description: string;
  /** Masked everywhere but in declared outputs. */
  readonly secret?: boolean;
  /** The properties that it repeats, and so is as secret as. By default, the one of the same name. */
  readonly from?: readonly string[];
}

export interface Deployed {
  /** The physical id. If it changes, the resource counts as replaced. */
  readonly id: string;
  /** What `get_resource` gives, where that is not the id. */
  readonly reference?: Value;
  readonly secretReference?: boolean;
  /** A declared attribute that is left out is null. `show` defaults to all the others. */
  readonly attributes?: ValueMap;
  /** Beside those that the schema makes secret. */
  readonly secretAttributes?: readonly string[];
}

/** The stack behind a resource, as its attributes see it. */
export interface NestedStack {
  readonly members: readonly string[];
  output(name: string): Value;
  reference(member: string): Value;
  attribute(member: string, name: string, path: ValueList): Value;
}

export interface ResourceType<Schema extends Fields = Fields> {
  /** Stored with each resource, so it never changes. */
  readonly name: string;
  readonly description: string;
  readonly properties: Schema;
  readonly attributes: Readonly<Record<string, string | AttributeSchema>>;
  /** It takes any property, and every attribute is null. */
  readonly acceptsAnything?: boolean;
  /** It honours the deletion policy Snapshot. */
  readonly canSnapshot?: boolean;
  /** Nothing in the cloud stands behind it, so it has no `show`, and after a failure it is made anew, not repaired. */
  readonly cloudFree?: boolean;
  /** Every update of the stack replaces it, changed or not. Scaling does not. */
  readonly replacedByEveryUpdate?: boolean;
  /** The keys that its `update_policy` may have. */
  readonly updatePolicy?: Fields;
  /** The notes it will publish, each under the value of a property. `Context.awaitNotes` waits for these. */
  readonly announces?: readonly { readonly topic: Topic<unknown>; readonly property: string }[];

  /** Says which parts it is made of. Serves create, update, repair and plan alike; see `Context`. */
  deploy(context: Context, properties: PropertiesOf<Schema>): Promise<Deployed> | Deployed;
  /** The attributes of one that exists already, under `external_id`. Its properties have not been checked. */
  describeExternal?(context: Context, id: string, properties: ValueMap): Promise<ValueMap> | ValueMap;
  /** Runs before its parts are deleted, suspended or resumed; `context.purpose` says which. */
  beforeAction?(context: Context, properties: PropertiesOf<Schema>): Promise<void> | void;
  /** Checks a signal as it arrives, and says what becomes of it. It runs again if another writer came first. */
  onSignal?(arrival: Arrival, properties: PropertiesOf<Schema>): Receipt;
  /** The properties whose change forces a replacement, where that depends on more than the schema says. */
  replacedBy?(before: PropertiesOf<Schema>, after: PropertiesOf<Schema>): readonly string[];
  /** Attributes that come from its nested stack. Undefined leaves the name to the stored attributes. */
  nestedAttribute?(stack: NestedStack, name: string, path: ValueList): Value | undefined;
  /** The path to follow into a stored attribute, where that is not always the one written. */
  attributePath?(
    name: string,
    path: ValueList,
    stored: Readonly<Record<"properties" | "attributes", ValueMap>>,
  ): ValueList;
  /** Whether an attribute that is not declared may be asked for. */
  hasDynamicAttribute?(name: string): boolean;
}

export function defineResource<const Schema extends Fields>(type: ResourceType<Schema>): ResourceType<Schema> {
  return type;
}
