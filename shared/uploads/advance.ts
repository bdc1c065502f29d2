import { outcomeOf } from "./outcome.ts";
import { isOpen, type Slot, type StackName, type Tracked, type UploadPorts } from "./ports.ts";
import { type Result, writeResult } from "./result.ts";
import { changeSlot, newestIn, record } from "./slot.ts";
import { submit } from "./submit.ts";
import { LEASE_MS } from "./timing.ts";

/** Makes up for handlers that were cut off, and for events that never came. */
export async function advanceAll(ports: UploadPorts): Promise<void> {
  for (const stack of await ports.slots.open()) await advance(ports, stack);
}

/**
 * Takes a stack's uploads as far as they can go now. Safe to call at any time, from anywhere. What fails is logged
 * and left to `advanceAll`.
 */
export async function advance(ports: UploadPorts, stack: StackName): Promise<void> {
  const log = (error: unknown): void => ports.log("An upload will be tried again", { ...stack, error });
  try {
    for (let slot = await lease(ports, stack); slot; slot = await releaseOrRenew(ports, slot)) {
      for (const upload of slot.uploads.filter(isOpen)) await advanceUpload(ports, slot, upload).catch(log);
    }
  } catch (error) {
    log(error);
  }
}

/** Undefined if there is nothing to do, or if another handler holds the lease. That one is told to look again. */
async function lease({ slots, now }: UploadPorts, stack: StackName): Promise<Slot | undefined> {
  const slot = await changeSlot(slots, stack, ({ uploads, leasedUntil }) => {
    if (!uploads.some(isOpen)) return undefined;
    return leasedUntil > now() ? { isStale: true } : { leasedUntil: now() + LEASE_MS, isStale: false };
  });
  return slot?.isStale ? undefined : slot;
}

async function releaseOrRenew({ slots, now }: UploadPorts, held: Slot): Promise<Slot | undefined> {
  const slot = await changeSlot(slots, held, ({ leasedUntil, isStale }) =>
    leasedUntil === held.leasedUntil ? { leasedUntil: isStale ? now() + LEASE_MS : 0, isStale: false } : undefined,
  );
  return slot?.leasedUntil ? slot : undefined;
}

async function advanceUpload(ports: UploadPorts, slot: Slot, upload: Tracked): Promise<void> {
  const result = (await outcomeOf(ports.journal, upload)) ?? (await begin(ports, slot, upload));
  if (!result || result.status === upload.status) return;
  await writeResult(ports, upload, { diagnostics: upload.warnings, ...result });
  await record(ports.slots, slot, upload, { status: result.status });
}

/** Undefined if it was accepted. The next pass reads the outcome from the journal, as it would after a crash. */
async function begin(ports: UploadPorts, slot: Slot, upload: Tracked): Promise<Result | undefined> {
  const newest = newestIn(slot);
  if (newest !== upload) return { status: "SUPERSEDED", reason: `${newest.key} was uploaded later.` };
  const obstacle = await submit(ports, slot, upload);
  if (!obstacle) await changeSlot(ports.slots, slot, () => ({ isStale: true }));
  return obstacle;
}
