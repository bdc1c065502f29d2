import { _InstanceType, VolumeType } from "@aws-sdk/client-ec2";
import { STOCK_FLAVORS } from "../../shared/resources/ec2/lookups/flavor.ts";
import { isImageId } from "../../shared/resources/ec2/lookups/image.ts";
import { stockImage } from "../../shared/resources/ec2/lookups/stock-images.ts";
import type { Needs, Section } from "./needs.ts";

/** A name in the draft. Its value is null for the user to fill in, and absent if the name works without one. */
export interface Entry {
  readonly name: string;
  readonly value?: string | null;
  readonly note: string;
}

export interface DraftSection {
  readonly section: Section;
  /** What its values are. */
  readonly help: string;
  readonly entries: readonly Entry[];
}

type Advice = Omit<Entry, "name">;
type Rule = readonly [help: string, advise: (name: string) => Advice];

const BLANK: Advice = { value: null, note: "FILL IN" };
const AN_ID: Advice = { note: "an AWS id, used as it is" };
const BY_NAME = "Delete a line if another stack, or the home VPC, has one of that name.";
const REGION = /^[a-z]{2}(-[a-z]+)+-\d$/;
const ZONE = /^[a-z]{2}(-[a-z]+)+-\d[a-z]$/;

const RULES: Record<Section, Rule> = {
  images: ["An AMI id such as ami-0abc, a release such as ubuntu-24.04, or ssm: and a parameter's name.", image],
  flavors: ["An instance type, such as t3.small.", flavor],
  networks: [`A subnet id, such as subnet-0abc. ${BY_NAME}`, blankUnlessId("subnet")],
  subnets: [`A subnet id, such as subnet-0abc. ${BY_NAME}`, blankUnlessId("subnet")],
  security_groups: [`A group id, such as sg-0abc. ${BY_NAME}`, blankUnlessId("sg")],
  zones: [
    "An availability zone, such as us-east-1a.",
    (name) => ({ note: ZONE.test(name) ? "used as it is, in its own region" : "without one, the stack's zone" }),
  ],
  regions: [
    "The region that Hearth runs in, such as us-east-1.",
    (name) => (REGION.test(name) ? { note: "needed if Hearth runs in another region" } : BLANK),
  ],
  servers: ["An instance id, such as i-0abc.", blankUnlessId("i")],
  volumes: ["A volume id, such as vol-0abc.", blankUnlessId("vol")],
  snapshots: ["A snapshot id, such as snap-0abc.", blankUnlessId("snap")],
  volume_types: [
    "An EBS type, such as gp3 or io2.",
    (name) =>
      isAmong(VolumeType, name) ? { note: "an EBS type, used as it is" } : { value: "gp3", note: "the default" },
  ],
};

/** The sections that have any names, with all that can be known of each name offline. */
export function draftSections(needs: Needs): DraftSection[] {
  return (Object.keys(RULES) as Section[]).flatMap((section) => {
    const [help, advise] = RULES[section];
    const names = needs.of(section);
    const searches = section === "images" ? needs.of("image_searches").filter((name) => !names.includes(name)) : [];
    const entries = [
      ...names.map((name) => ({ name, ...advise(name) })),
      ...searches.map((name) => ({ name, note: "found by the blueprint's own search" })),
    ];
    return entries.length > 0 ? { section, help, entries } : [];
  });
}

function image(name: string): Advice {
  if (isImageId(name)) return { note: "an AMI id, used as it is in its own region" };
  const stock = stockImage(name);
  return stock ? { note: `Hearth finds the newest ${stock.pattern}` } : BLANK;
}

function flavor(name: string): Advice {
  const stock = STOCK_FLAVORS.get(name);
  if (stock) return { value: stock.instanceType, note: "Hearth's default" };
  return isAmong(_InstanceType, name) ? { value: name, note: "EC2's type of the same name; check its size" } : BLANK;
}

function blankUnlessId(prefix: string): (name: string) => Advice {
  const id = new RegExp(`^${prefix}-[0-9a-f]{8,}$`);
  return (name) => (id.test(name) ? AN_ID : BLANK);
}

function isAmong(enumeration: Readonly<Record<string, string>>, name: string): boolean {
  return Object.values(enumeration).includes(name);
}
