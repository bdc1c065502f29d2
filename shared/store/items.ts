import { randomUUID } from "node:crypto";
import {
  type AttributeValue,
  BatchWriteItemCommand,
  DeleteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  type QueryCommandInput,
  ScanCommand,
} from "@aws-sdk/client-dynamodb";

/** The version of every stored shape. Raise it when older code could misread what newer code writes. */
const FORMAT = 1;
const MOST_IN_A_BATCH = 25;

export interface Key {
  readonly pk: string;
  readonly sk: string;
}

export type Field = string | number | Uint8Array | undefined | Fields;
export type Fields = { readonly [name: string]: Field };
type Attributes = Record<string, AttributeValue>;

/** A condition expression. `#name` stands for the attribute of that name, and `:name` for an entry of `values`. */
export interface Condition {
  readonly expression: string;
  readonly values?: Fields;
}

export interface Range {
  /** The first and last sort key, both included. */
  readonly between?: readonly [string, string];
  readonly reverse?: boolean;
  /** For a reader that may stop early: how many items to read first. Each later page is twice the last. */
  readonly firstPage?: number;
}

/** The table's items as plain data. Every read is strongly consistent. */
export class Items {
  constructor(
    private readonly dynamo: DynamoDBClient,
    private readonly table: string,
  ) {}

  async get<T>(key: Key): Promise<(Key & T) | undefined> {
    const { Item } = await this.dynamo.send(
      new GetItemCommand({ TableName: this.table, Key: toAttributes({ ...key }), ConsistentRead: true }),
    );
    return Item && toItem<T>(Item);
  }

  /** Says whether the condition held. */
  put(key: Key, fields: Fields, condition?: Condition): Promise<boolean> {
    const Item = toAttributes({ ...fields, ...key, format: FORMAT });
    return held(this.dynamo.send(new PutItemCommand({ TableName: this.table, Item, ...conditional(condition) })));
  }

  /** Puts the item if its key is free, and says whether it was. */
  putNew(key: Key, fields: Fields): Promise<boolean> {
    // The SDK sends a put again when the reply is lost, and that one must not lose to its own first attempt.
    const writer = randomUUID();
    const expression = "attribute_not_exists(#pk) OR #writer = :writer";
    return this.put(key, { ...fields, writer }, { expression, values: { writer } });
  }

  async delete(key: Key, condition?: Condition): Promise<void> {
    const input = { TableName: this.table, Key: toAttributes({ ...key }), ...conditional(condition) };
    await held(this.dynamo.send(new DeleteItemCommand(input)));
  }

  async deleteAll(pk: string, sortKeys: readonly string[]): Promise<void> {
    const requests = [...new Set(sortKeys)].map((sk) => ({ DeleteRequest: { Key: toAttributes({ pk, sk }) } }));
    for (let start = 0; start < requests.length; start += MOST_IN_A_BATCH) {
      const RequestItems = { [this.table]: requests.slice(start, start + MOST_IN_A_BATCH) };
      const { UnprocessedItems } = await this.dynamo.send(new BatchWriteItemCommand({ RequestItems }));
      // The SDK backs off and retries a throttled single call, but not the rest of a batch.
      for (const { DeleteRequest } of UnprocessedItems?.[this.table] ?? []) {
        await this.dynamo.send(new DeleteItemCommand({ TableName: this.table, Key: DeleteRequest?.Key }));
      }
    }
  }

  async *query<T>(pk: string, { between, reverse, firstPage }: Range = {}): AsyncGenerator<Key & T> {
    const input: QueryCommandInput = {
      TableName: this.table,
      KeyConditionExpression: between ? "pk = :pk AND sk BETWEEN :first AND :last" : "pk = :pk",
      ExpressionAttributeValues: toAttributes({ ":pk": pk, ":first": between?.[0], ":last": between?.[1] }),
      ScanIndexForward: !reverse,
      ConsistentRead: true,
    };
    let Limit = firstPage;
    let ExclusiveStartKey: Attributes | undefined;
    do {
      const page = await this.dynamo.send(new QueryCommand({ ...input, Limit, ExclusiveStartKey }));
      for (const item of page.Items ?? []) yield toItem<T>(item);
      ExclusiveStartKey = page.LastEvaluatedKey;
      Limit &&= Math.min(Limit * 2, 1000);
    } while (ExclusiveStartKey);
  }

  /** One page of the whole table's keys, in no order. It may miss what was written in the last moments. */
  async scanKeys(after: Key | undefined, most: number): Promise<{ keys: Key[]; next?: Key }> {
    const ExclusiveStartKey = after && toAttributes({ ...after });
    const { Items = [], LastEvaluatedKey } = await this.dynamo.send(
      new ScanCommand({ TableName: this.table, ProjectionExpression: "pk, sk", Limit: most, ExclusiveStartKey }),
    );
    const toKey = ({ pk, sk }: Attributes): Key => ({ pk: String(pk?.S), sk: String(sk?.S) });
    return { keys: Items.map(toKey), next: LastEvaluatedKey && toKey(LastEvaluatedKey) };
  }

  async all<T>(pk: string): Promise<(Key & T)[]> {
    const items: (Key & T)[] = [];
    for await (const item of this.query<T>(pk)) items.push(item);
    return items;
  }
}

/** Holds unless the stored item has a later `sequence`. */
export function noLaterThan(sequence: number): Condition {
  return { expression: "attribute_not_exists(#pk) OR #sequence <= :sequence", values: { sequence } };
}

async function held(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof Error && error.name === "ConditionalCheckFailedException") return false;
    throw error;
  }
}

function conditional(condition: Condition | undefined): object {
  if (!condition) return {};
  const names = condition.expression.match(/#\w+/g) ?? [];
  const values = Object.entries(condition.values ?? {}).map(([name, value]) => [`:${name}`, value]);
  return {
    ConditionExpression: condition.expression,
    ExpressionAttributeNames: Object.fromEntries(names.map((name) => [name, name.slice(1)])),
    ExpressionAttributeValues: values.length > 0 ? toAttributes(Object.fromEntries(values)) : undefined,
  };
}

function toAttributes(fields: Fields): Attributes {
  const attributes: Attributes = {};
  for (const [name, field] of Object.entries(fields)) {
    if (typeof field === "string") attributes[name] = { S: field };
    else if (typeof field === "number") attributes[name] = { N: String(field) };
    else if (field instanceof Uint8Array) attributes[name] = { B: field };
    else if (field) attributes[name] = { M: toAttributes(field) };
  }
  return attributes;
}

function toFields(attributes: Attributes): Fields {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, { S, N, B, M }]) => [name, S ?? B ?? (M ? toFields(M) : Number(N))]),
  );
}

function toItem<T>(attributes: Attributes): Key & T {
  const item = toFields(attributes);
  if (item.format !== FORMAT) {
    throw new Error(
      `The item ${item.pk} ${item.sk} has format ${item.format}, and this Hearth reads format ${FORMAT}.`,
    );
  }
  return item as Key & T;
}
