import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Items, noLaterThan } from "../../shared/store/items.ts";
import { memoryTable } from "../support/memory-table.ts";
import { useTable } from "./fixtures.ts";

const table = useTable();

const sk = fc.constantFrom("a", "b", "B", "é", "\u{1F525}", "\uFB00");
// In a condition dynalite orders text by UTF-16, where DynamoDB goes by UTF-8.
const name = fc.constantFrom("a", "b", "B");
const sequence = fc.constantFrom(2, 9, 10);
const condition = fc.oneof(
  fc.constant(undefined),
  sequence.map(noLaterThan),
  name.map((name) => ({ expression: "#name = :name", values: { name } })),
  name.map((name) => ({ expression: "attribute_exists(#pk) AND #name < :name", values: { name } })),
);
const range = fc.record({
  between: fc.constantFrom(undefined, ["a", "é"] as const),
  reverse: fc.boolean(),
  firstPage: fc.constantFrom(undefined, 1),
});

async function read(items: Items, pk: string, options: object) {
  const keys = [];
  for await (const item of items.query(pk, options)) keys.push([item.sk, item.sequence]);
  return keys;
}

const call = fc.oneof(
  fc.tuple(sk, fc.record({ sequence, name }), condition).map(([sk, fields, condition]) => {
    return (items: Items, pk: string) => items.put({ pk, sk }, fields, condition);
  }),
  sk.map((sk) => (items: Items, pk: string) => items.putNew({ pk, sk }, { sequence: 1 })),
  fc.tuple(sk, condition).map(
    ([sk, condition]) =>
      (items: Items, pk: string) =>
        items.delete({ pk, sk }, condition),
  ),
  fc.array(sk, { maxLength: 2 }).map((keys) => (items: Items, pk: string) => items.deleteAll(pk, keys)),
  sk.map((sk) => async (items: Items, pk: string) => (await items.get({ pk, sk }))?.name),
  range.map((options) => (items: Items, pk: string) => read(items, pk, options)),
);

function both() {
  return [table.options(), memoryTable()].map(({ dynamo, table }) => new Items(dynamo, table));
}

test("answers as dynalite does", async () => {
  const [real, memory] = both();
  const agrees = fc.asyncProperty(fc.array(call, { minLength: 25, maxLength: 25 }), async (calls) => {
    const pk = randomUUID();
    for (const call of calls) expect(await call(memory, pk)).toEqual(await call(real, pk));
    expect(await read(memory, pk, {})).toEqual(await read(real, pk, {}));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 8 });
});

test("refuses an item over 400 KB as dynalite does", async () => {
  for (const items of both()) {
    const put = items.put({ pk: "large", sk: "a" }, { bytes: new Uint8Array(400 * 1024) });
    await expect(put).rejects.toMatchObject({ name: "ValidationException" });
  }
});
