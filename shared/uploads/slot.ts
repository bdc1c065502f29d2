import type { Progress, Slot, Slots, StackName, Tracked, Upload } from "./ports.ts";

/** Applies `change` to the newest slot until no other writer overtakes it. Undefined if it declines. */
export async function changeSlot(
  slots: Slots,
  { project, name }: StackName,
  change: (slot: Slot) => Partial<Slot> | undefined,
): Promise<Slot | undefined> {
  const empty = { project, name, revision: 0, uploads: [], leasedUntil: 0, isStale: false };
  for (;;) {
    const slot = (await slots.get(empty)) ?? empty;
    const fields = change(slot);
    if (!fields) return undefined;
    const next = { ...slot, ...fields, revision: slot.revision + 1 };
    if (await slots.put(next)) return next;
  }
}

/** Records an upload in the place of its key's last one, unless it is a repeat or older. */
export async function receive(slots: Slots, stack: StackName, upload: Upload): Promise<void> {
  await changeSlot(slots, stack, ({ uploads }) => {
    const last = uploads.find(({ key }) => key === upload.key);
    if (last && !isLater(upload.sequencer, last.sequencer)) return undefined;
    const time = Math.max(upload.time, last?.time ?? 0);
    return { uploads: [...uploads.filter((other) => other !== last), { ...upload, time }] };
  });
}

/** Says whether the upload is still the latest of its key. If it is not, nothing is recorded. */
export async function record(slots: Slots, stack: StackName, upload: Upload, progress: Progress): Promise<boolean> {
  const isIt = ({ key, sequencer }: Upload): boolean => key === upload.key && sequencer === upload.sequencer;
  const changed = await changeSlot(slots, stack, ({ uploads }) =>
    uploads.some(isIt) ? { uploads: uploads.map((one) => (isIt(one) ? { ...one, ...progress } : one)) } : undefined,
  );
  return changed !== undefined;
}

/** Across keys, such as web.yaml and web.zip, there is only the time to go by, and then the order of arrival. */
export function newestIn({ uploads }: Slot): Tracked {
  return uploads.reduce((newest, upload) => (upload.time >= newest.time ? upload : newest));
}

/** S3's rule, to left-pad the shorter with zeros and compare the text, is the order of the numbers. */
function isLater(sequencer: string, than: string): boolean {
  return BigInt(`0x${sequencer}`) > BigInt(`0x${than}`);
}
