import { setImmediate as turn } from "node:timers/promises";
import type { Database } from "../../local/database.ts";

type Json = ReturnType<typeof JSON.parse>;

const MOST_ITEM_BYTES = 400 * 1024;
const MOST_PAGE_BYTES = 1024 * 1024;

/**
 * Answers the store's DynamoDB commands from a Map, since signing, HTTP and dynalite are most of what a deployment costs
 * in a test. test/store/memory-table.test.ts holds it to dynalite's answers.
 */
export function memoryTable(): Database {
  const partitions = new Map<string, Map<string, Json>>();
  const partition = (pk: Json) => partitions.get(pk.S) ?? partitions.set(pk.S, new Map()).get(pk.S);

  function write({ pk, sk }: Json, item: Json, input: Json = {}) {
    if (item && sizeOf({ M: item }) > MOST_ITEM_BYTES) throw named("ValidationException");
    if (!holds(input, partition(pk).get(sk.S))) throw named("ConditionalCheckFailedException");
    if (item) partition(pk).set(sk.S, item);
    else partition(pk).delete(sk.S);
    return {};
  }

  function query({ ExpressionAttributeValues: values, ScanIndexForward, ExclusiveStartKey, Limit }: Json) {
    const order = (a: string, b: string) => compare(a, b) * (ScanIndexForward ? 1 : -1);
    const [first, last, after] = [values[":first"]?.S, values[":last"]?.S, ExclusiveStartKey?.sk.S];
    const items = partition(values[":pk"]);
    const keys = [...items.keys()]
      .filter((key) => first === undefined || (compare(first, key) <= 0 && compare(key, last) <= 0))
      .filter((key) => after === undefined || order(after, key) < 0);
    const Items = [];
    let bytes = 0;
    for (const key of keys.sort(order)) {
      const item = items.get(key);
      bytes += sizeOf({ M: item });
      if (Items.push(item) === Limit || bytes >= MOST_PAGE_BYTES) return { Items, LastEvaluatedKey: item };
    }
    return { Items };
  }

  function scan({ ExclusiveStartKey, Limit }: Json) {
    const place = ({ pk, sk }: Json) => `${pk.S}\0${sk.S}`;
    const Items = [...partitions.values()]
      .flatMap((items) => [...items.values()].map(({ pk, sk }) => ({ pk, sk })))
      .filter((key) => !ExclusiveStartKey || compare(place(ExclusiveStartKey), place(key)) < 0)
      .sort((a, b) => compare(place(a), place(b)))
      .slice(0, Limit);
    return { Items, LastEvaluatedKey: Items[Limit - 1] };
  }

  const commands: Record<string, (input: Json) => object> = {
    GetItemCommand: ({ Key }) => ({ Item: partition(Key.pk).get(Key.sk.S) }),
    PutItemCommand: (input) => write(input.Item, input.Item, input),
    DeleteItemCommand: (input) => write(input.Key, undefined, input),
    BatchWriteItemCommand({ RequestItems }) {
      for (const { DeleteRequest } of RequestItems.hearth) write(DeleteRequest.Key, undefined);
      return {};
    },
    QueryCommand: query,
    ScanCommand: scan,
  };

  async function send(command: Json) {
    // Others get to run between calls, as they do over a network.
    await turn();
    return commands[command.constructor.name](command.input);
  }
  return { dynamo: { send } as never, table: "hearth", close: async () => {} };
}

function holds({ ConditionExpression: expression, ExpressionAttributeValues: values }: Json, item: Json): boolean {
  function term(text: string): boolean {
    const [, not, tested] = /^attribute_(not_)?exists\(#(\w+)\)$/.exec(text) ?? [];
    if (tested) return Boolean(item?.[tested]) !== Boolean(not);
    const [, name, signs, value] = /^#(\w+) ([<>]=?|=) (:\w+)$/.exec(text) ?? [];
    if (!name) throw new Error(`The memory table cannot read the condition ${text}.`);
    const [left, right] = [item?.[name], values[value]];
    if (!left) return false;
    return signs.includes("<=>"[Math.sign(left.N ? left.N - right.N : compare(left.S, right.S)) + 1]);
  }
  return !expression || expression.split(" OR ").some((side: string) => side.split(" AND ").every(term));
}

function compare(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

function sizeOf({ S, N, B, M }: Json): number {
  if (!M) return Buffer.byteLength(S ?? N ?? B);
  return Object.entries(M).reduce((sum, [name, value]) => sum + name.length + sizeOf(value), 0);
}

function named(name: string): Error {
  return Object.assign(new Error(name), { name });
}
