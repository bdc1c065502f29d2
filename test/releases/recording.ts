import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { PutItemCommand, paginateScan } from "@aws-sdk/client-dynamodb";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { openDatabase } from "../../local/database.ts";

type Json = ReturnType<typeof JSON.parse>;

/** A state folder as a zip, with the table as its items, so that it does not depend on dynalite's files. */
export async function packFolder(folder: string, told: Json): Promise<Uint8Array> {
  const files = { "told.json": strToU8(JSON.stringify(told)) };
  for (const name of await readdir(folder, { recursive: true })) {
    if (/^(table|lock)\b/.test(name) || !(await stat(join(folder, name))).isFile()) continue;
    files[name] = await readFile(join(folder, name));
  }
  const { dynamo, table, close } = await openDatabase(join(folder, "table"));
  const items = [];
  for await (const page of paginateScan({ client: dynamo }, { TableName: table })) items.push(...page.Items);
  await close();
  return zipSync({ ...files, items: serialize(items) });
}

/** Returns what the release answered when it was recorded. */
export async function unpackFolder(zip: Uint8Array, folder: string): Promise<Json> {
  const { items, "told.json": told, ...files } = unzipSync(zip);
  for (const [name, bytes] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), bytes);
  }
  const { dynamo, table, close } = await openDatabase(join(folder, "table"));
  for (const Item of deserialize(items)) await dynamo.send(new PutItemCommand({ TableName: table, Item }));
  await close();
  return JSON.parse(strFromU8(told));
}
