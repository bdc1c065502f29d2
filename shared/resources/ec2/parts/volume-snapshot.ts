import { type BackupSpec, done, PartBroken, type PartKind, waiting } from "../../part.ts";
import { doneAfter, inspect, present } from "./steps.ts";
import { convergeTags, findByToken, tagsAtCreation, untagged } from "./tags.ts";

/** A copy of a volume: its backup, or the way to make another volume or an image from it. */
export const volumeSnapshotPart: PartKind<BackupSpec> = {
  name: "ec2.volume-snapshot",
  label: "volume snapshot",
  usually: { create: 60 },
  canUpdate: (from, to) => from.sourceId === to.sourceId,
  assume: (_spec, later) => ({ id: later("id") }),

  async create(step) {
    const { SnapshotId } = await step.cloud.ec2("CreateSnapshot", {
      VolumeId: step.spec.sourceId,
      Description: `A copy of ${step.spec.sourceId}`,
      TagSpecifications: tagsAtCreation(untagged(step), "snapshot"),
    });
    return present(SnapshotId, "the snapshot's id");
  },
  find: findByToken("snapshot"),
  converge: (step, id) =>
    inspect(step, "snapshot", id, async ({ State, StateMessage, Tags }) => {
      if (State === "pending") return waiting("the volume is being copied");
      if (State !== "completed") throw new PartBroken(`EC2 could not make ${id}: ${StateMessage ?? State}`);
      await convergeTags(untagged(step), id, Tags);
      return done({ id });
    }),
  delete: ({ cloud }, id) => doneAfter(cloud.ec2("DeleteSnapshot", { SnapshotId: id })),
  observe: (step, id) => inspect(step, "snapshot", id, () => done([])),
};

/** The same, as the source of something else. If it were made again, that would be too, so its loss is no drift. */
export const sourceSnapshotPart: PartKind<BackupSpec> = {
  ...volumeSnapshotPart,
  name: "ec2.source-snapshot",
  observe: async () => done([]),
};
