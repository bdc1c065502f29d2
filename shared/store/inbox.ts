import type { Inbox, Message, Report } from "../engine/ports.ts";
import type { Fields, Items, Key } from "./items.ts";
import { type Sealed, type Sealer, stackFolder } from "./sealer.ts";

export function createInbox(items: Items, sealer: Sealer): Inbox {
  async function toItem(rootId: string, message: Message): Promise<[Key, Fields]> {
    const key = { pk: partition(rootId), sk: message.key };
    return [key, { report: await sealer.seal(key, message.report, stackFolder(rootId)) }];
  }

  return {
    async claim(rootId, message) {
      return items.putNew(...(await toItem(rootId, message)));
    },
    async post(rootId, message) {
      await items.put(...(await toItem(rootId, message)));
    },
    async read(rootId) {
      const stored = await items.all<{ report: Sealed }>(partition(rootId));
      return Promise.all(
        stored.map(async (item) => ({ key: item.sk, report: await sealer.open<Report>(item, item.report) })),
      );
    },
    remove(rootId, keys) {
      return items.deleteAll(partition(rootId), keys);
    },
  };
}

function partition(rootId: string): string {
  return `inbox#${rootId}`;
}
