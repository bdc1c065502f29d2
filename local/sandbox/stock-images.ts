import { createHash } from "node:crypto";
import type { Architecture } from "./ec2/instance-types.ts";
import type { ImageRow } from "./rows.ts";

interface Release extends Pick<ImageRow, "name" | "owner" | "ownerAlias" | "architecture" | "rootDevice" | "rootGib"> {
  /** The public SSM parameters that hold its id. */
  readonly parameters: readonly string[];
}

type StockImage = Release & ImageRow;

const debianName = (architecture: Architecture): string => (architecture === "arm64" ? "arm64" : "amd64");

function ubuntu(architecture: Architecture, version: string, codename: string, disk: "gp2" | "gp3"): Release {
  const cpu = debianName(architecture);
  return {
    name: `ubuntu/images/${disk === "gp3" ? "hvm-ssd-gp3" : "hvm-ssd"}/ubuntu-${codename}-${version}-${cpu}-server-20250601`,
    owner: "099720109477",
    architecture,
    rootDevice: "/dev/sda1",
    rootGib: 8,
    parameters: [version, codename].map(
      (release) => `/aws/service/canonical/ubuntu/server/${release}/stable/current/${cpu}/hvm/ebs-${disk}/ami-id`,
    ),
  };
}

function debian(architecture: Architecture, version: string, codename: string): Release {
  const cpu = debianName(architecture);
  return {
    name: `debian-${version}-${cpu}-20250601-2130`,
    owner: "136693071363",
    architecture,
    rootDevice: "/dev/xvda",
    rootGib: 8,
    parameters: [version, codename].map((release) => `/aws/service/debian/release/${release}/latest/${cpu}`),
  };
}

function amazon(architecture: Architecture, name: string, parameters: string[]): Release {
  return {
    name,
    owner: "137112412989",
    ownerAlias: "amazon",
    architecture,
    rootDevice: "/dev/xvda",
    rootGib: 8,
    parameters: parameters.map((parameter) => `/aws/service/ami-amazon-linux-latest/${parameter}`),
  };
}

function unlisted(architecture: Architecture, name: string, owner: string, rootGib: number): Release {
  return { name, owner, architecture, rootDevice: "/dev/sda1", rootGib, parameters: [] };
}

function releases(cpu: Architecture): Release[] {
  const rpmCpu = cpu === "arm64" ? "aarch64" : cpu;
  return [
    ubuntu(cpu, "20.04", "focal", "gp2"),
    ubuntu(cpu, "22.04", "jammy", "gp2"),
    ubuntu(cpu, "24.04", "noble", "gp3"),
    ubuntu(cpu, "26.04", "resolute", "gp3"),
    debian(cpu, "11", "bullseye"),
    debian(cpu, "12", "bookworm"),
    debian(cpu, "13", "trixie"),
    amazon(cpu, `amzn2-ami-hvm-2.0.20250601.0-${cpu}-gp2`, [`amzn2-ami-hvm-${cpu}-gp2`]),
    amazon(cpu, `al2023-ami-2023.7.20250601.0-kernel-6.1-${cpu}`, [
      `al2023-ami-kernel-default-${cpu}`,
      `al2023-ami-kernel-6.1-${cpu}`,
    ]),
    unlisted(cpu, `Rocky-8-EC2-Base-8.10-20240528.0.${rpmCpu}`, "792107900819", 10),
    unlisted(cpu, `Rocky-9-EC2-Base-9.6-20250531.0.${rpmCpu}`, "792107900819", 10),
    unlisted(cpu, `Rocky-10-EC2-Base-10.0-20250609.1.${rpmCpu}`, "792107900819", 10),
    unlisted(cpu, `Fedora-Cloud-Base-AmazonEC2.${rpmCpu}-42-1.1`, "125523088429", 5),
    unlisted(cpu, `Fedora-Cloud-Base-AmazonEC2.${rpmCpu}-43-1.6`, "125523088429", 5),
    unlisted(cpu, `Fedora-Cloud-Base-AmazonEC2.${rpmCpu}-44-1.7`, "125523088429", 5),
  ];
}

/** Owners and name patterns are the publishers' own. Ids are invented, and the same in every sandbox. */
export const IMAGES: readonly StockImage[] = [...releases("x86_64"), ...releases("arm64")].map((release, index) => {
  const digest = createHash("sha256").update(release.name).digest("hex");
  return {
    ...release,
    serial: index + 1,
    createdAt: Date.UTC(2025, 5, 1),
    stock: true,
    isDeprecated: release.name.endsWith("-42-1.1"),
    id: `ami-0${digest.slice(0, 16)}`,
    snapshotId: `snap-0${digest.slice(16, 32)}`,
  };
});
