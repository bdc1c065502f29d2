import { randomUUID } from "node:crypto";
import { isOpen, type Slot, type Slots, type StackName } from "../uploads/ports.ts";
import { type Items, type Key, noLaterThan } from "./items.ts";
import type { Sealed, Sealer } from "./sealer.ts";

const OPEN = "open-uploads";

/** A slot is marked before it opens and unmarked after it closes, so an open one always has its mark. */
export class StoredSlots implements Slots {
  constructor(
    private readonly items: Items,
    private readonly sealer: Sealer,
  ) {}

  async get(stack: StackName): Promise<Slot | undefined> {
    const item = await this.items.get<{ slot: Sealed }>(slotKey(stack));
    return item && this.sealer.open<Slot>(item, item.slot);
  }

  async put(slot: Slot): Promise<boolean> {
    const { project, name, revision } = slot;
    const key = slotKey(slot);
    if (slot.uploads.some(isOpen)) {
      await this.items.put(markKey(slot), { project, name, sequence: revision }, noLaterThan(revision));
    }
    // The writer's id tells a put that the SDK repeated from a rival's.
    const writer = randomUUID();
    const expression = "attribute_not_exists(#pk) OR #revision = :previous OR #writer = :writer";
    const fields = { revision, writer, slot: await this.sealer.seal(key, slot, "uploads") };
    return this.items.put(key, fields, { expression, values: { previous: revision - 1, writer } });
  }

  /** Removes the marks of those that have closed. */
  async open(): Promise<readonly StackName[]> {
    const open: StackName[] = [];
    for (const { project, name } of await this.items.all<StackName>(OPEN)) {
      const slot = await this.get({ project, name });
      if (slot?.uploads.some(isOpen)) open.push({ project, name });
      else if (slot) await this.items.delete(markKey(slot), noLaterThan(slot.revision));
    }
    return open;
  }
}

function slotKey({ project, name }: StackName): Key {
  return { pk: `uploads#${project}`, sk: name };
}

function markKey({ project, name }: StackName): Key {
  return { pk: OPEN, sk: `${project}/${name}` };
}
