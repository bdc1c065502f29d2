import type { Instance, ReplaceRootVolumeTask } from "@aws-sdk/client-ec2";
import type { Cloud } from "../../../cloud/cloud.ts";
import { CloudError } from "../../../cloud/cloud-error.ts";
import { type Progress, type Step, waiting } from "../../part.ts";
import type { InstanceSpec } from "./instance.ts";
import { tagsAtCreation } from "./tags.ts";

const UNDER_WAY = ["pending", "in-progress", "failing"];
const REBUILDING = "the root disk is being replaced";

/** Whether an instance can have the image of `to` without being replaced. */
export function canTakeImage(from: InstanceSpec, to: InstanceSpec): boolean {
  if (from.imageId === to.imageId) return true;
  return to.rebuildsForImage === true && to.platform !== undefined && to.platform === from.platform;
}

/**
 * Takes the next step towards a root disk from the new image. Undefined once it has one. Only a change of spec starts
 * this: an instance that was restored, or rebuilt by hand, also runs another image, and must keep its disk.
 */
export async function rebuild(
  step: Step<InstanceSpec>,
  id: string,
  instance: Instance,
): Promise<Progress<never> | undefined> {
  const { cloud, spec, previous, token } = step;
  if (!previous || previous.imageId === spec.imageId) return undefined;
  const tasks = await tasksOf(cloud, id);
  if (tasks.some(({ TaskState }) => UNDER_WAY.includes(TaskState ?? ""))) return waiting(REBUILDING);
  const last = tasks.findLast(({ TaskState }) => TaskState === "succeeded");
  if ((last?.ImageId ?? instance.ImageId) === spec.imageId) return undefined;
  const latest = tasks.at(-1);
  if (latest?.ImageId === spec.imageId) {
    const message = `EC2 could not give ${id} a root disk from ${spec.imageId}: ${latest.ReplaceRootVolumeTaskId} is ${latest.TaskState}. Set image_update_policy to REPLACE to get a new server instead.`;
    throw new CloudError("RebuildFailed", message, "refused");
  }
  await cloud.ec2("CreateReplaceRootVolumeTask", {
    InstanceId: id,
    ImageId: spec.imageId,
    DeleteReplacedRootVolume: !spec.disks?.root.kept,
    // The same until EC2 lists the new task, so a repeat starts no second one.
    ClientToken: `${token}-${tasks.length}-${spec.imageId}`.slice(-64),
    // Without the install's tag, the new disk could not be backed up.
    TagSpecifications: tagsAtCreation(step, "volume"),
  });
  return waiting(REBUILDING);
}

/** Oldest first. */
async function tasksOf(cloud: Cloud, id: string): Promise<ReplaceRootVolumeTask[]> {
  const tasks = await cloud.list("rootVolumeTask", { "instance-id": id });
  return tasks.sort((a, b) => (a.StartTime ?? "").localeCompare(b.StartTime ?? ""));
}
