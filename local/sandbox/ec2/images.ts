import type { Image } from "@aws-sdk/client-ec2";
import { action, flag } from "../action.ts";
import { refuse } from "../aws-error.ts";
import { IMAGES, type StockImage } from "../stock-images.ts";
import { type Filters, ids, matching, page, paged } from "./describe.ts";

const filters: Filters<StockImage> = {
  "image-id": (image) => image.id,
  name: (image) => image.name,
  architecture: (image) => image.architecture,
  "owner-id": (image) => image.owner,
  "owner-alias": (image) => image.ownerAlias,
  "root-device-name": (image) => image.rootDevice,
  "root-device-type": () => "ebs",
  "virtualization-type": () => "hvm",
  "image-type": () => "machine",
  "is-public": () => true,
  state: () => "available",
};

export function imageById(id: string): StockImage {
  if (!/^ami-([0-9a-f]{8}|[0-9a-f]{17})$/.test(id))
    refuse("InvalidAMIID.Malformed", `Invalid id: "${id}" (expecting "ami-...")`);
  return (
    IMAGES.find((image) => image.id === id) ?? refuse("InvalidAMIID.NotFound", `The image id '[${id}]' does not exist`)
  );
}

function view(image: StockImage): Image {
  return {
    ImageId: image.id,
    Name: image.name,
    OwnerId: image.owner,
    ImageOwnerAlias: image.ownerAlias,
    Architecture: image.architecture,
    CreationDate: "2025-06-01T00:00:00.000Z",
    State: "available",
    Public: true,
    ImageType: "machine",
    VirtualizationType: "hvm",
    RootDeviceType: "ebs",
    RootDeviceName: image.rootDevice,
    BlockDeviceMappings: [
      {
        DeviceName: image.rootDevice,
        Ebs: {
          SnapshotId: image.snapshotId,
          VolumeSize: image.rootGib,
          VolumeType: "gp3",
          DeleteOnTermination: true,
          Encrypted: false,
        },
      },
    ],
  };
}

export const imageActions = {
  // No stock image is deprecated, so IncludeDeprecated changes nothing.
  DescribeImages: action(
    { ImageIds: ids, Owners: ids, IncludeDeprecated: flag.optional(), ...paged },
    (account, input, caller) => {
      const owned = (input.ImageIds?.map(imageById) ?? IMAGES).filter(
        (image) => input.Owners?.some((owner) => owner === image.owner || owner === image.ownerAlias) ?? true,
      );
      const { rows, next } = page(account, caller, matching(account, owned, filters, input), input, input.ImageIds);
      return { Images: rows.map(view), ...next };
    },
  ),
};
