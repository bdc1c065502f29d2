import * as z from "zod";
import type { Profile } from "../../../shared/profile.ts";
import { stockImage } from "../../../shared/resources/ec2/lookups/stock-images.ts";
import type { Reply } from "../reply.ts";
import { type ProjectRequest, readBody } from "../request.ts";
import { onlyFields } from "../schema.ts";

type Pattern = Pick<RegExp, "test">;

const IMAGE: Pattern = { test: (text) => /^(ami-\w+|ssm:\S+)$/.test(text) || stockImage(text) !== undefined };

function matching(pattern: Pattern, what: string): z.ZodString {
  return z.string(`must be ${what}.`).refine((text) => pattern.test(text), `must be ${what}.`);
}

/** An empty YAML section arrives as null, and counts as left out. */
function section<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

function names(pattern: Pattern, what: string): z.ZodType<Record<string, string> | undefined> {
  const name = z.string().refine((text) => text !== "__proto__", "is a name that a profile cannot hold.");
  const map = z.map(name, matching(pattern, what), `must be a map, from each name to ${what}.`);
  return section(map.transform((entries) => Object.fromEntries(entries)));
}

const subnets = names(/^subnet-\w+$/, "a subnet id such as subnet-0abc");

const profileFields: z.ZodType<Profile> = onlyFields({
  images: names(IMAGE, "an AMI id such as ami-0abc, a release such as ubuntu-24.04, or ssm: and a parameter's name"),
  flavors: names(/^[\w-]+\.[\w-]+$/, "an instance type such as t3.small"),
  networks: subnets,
  subnets,
  external_networks: section(z.array(z.string("must be a string."), "must be a list of names.")),
  security_groups: names(/^sg-\w+$/, "a security group id such as sg-0abc"),
  zones: names(/^[a-z][a-z\d-]+$/, "an availability zone such as us-east-1a"),
  regions: names(/^[a-z][a-z\d-]+$/, "a region such as us-east-1"),
  servers: names(/^i-\w+$/, "an instance id such as i-0abc"),
  volumes: names(/^vol-\w+$/, "a volume id such as vol-0abc"),
  snapshots: names(/^snap-\w+$/, "a snapshot id such as snap-0abc"),
  volume_types: names(/^(gp[23]|io[12]|s[ct]1|standard)$/, "an EBS volume type such as gp3"),
  vpc: section(matching(/^vpc-\w+$/, "a VPC id such as vpc-0abc")),
  key_name: section(matching(/^[ -~]{1,255}$/, "the name of a key pair")),
  allow_imdsv1: section(z.boolean("must be true or false.")),
});

export async function showProfile({ ports, project }: ProjectRequest): Promise<Reply> {
  return { body: { ...(await ports.profiles.get(project)) } };
}

export async function putProfile(request: ProjectRequest): Promise<Reply> {
  const profile = readBody(request, profileFields);
  await request.ports.profiles.put(request.project, profile);
  return { body: { ...profile } };
}
