import type { DeletionPolicy } from "../../template/blueprint.ts";
import type { FunctionDefinition } from "./functions/definition.ts";
import { getAttr, getAttrOrAll, getAttrThenSelect } from "./functions/get-attr.ts";
import { getFile } from "./functions/get-file.ts";
import { getParam } from "./functions/get-param.ts";
import { getResource } from "./functions/get-resource.ts";
import { joinMany, joinOne } from "./functions/list-join.ts";
import { replaceAny, replaceScalars } from "./functions/str-replace.ts";

export const VERSION_KEY = "heat_template_version";

/** A name that a version dropped is refused. So is one that Heat has and Hearth lacks, lest it be taken as data. */
export type FunctionEntry = FunctionDefinition | "unsupported" | { readonly removedFor: string };

const KEY_LISTS = ["sections", "resourceKeys", "outputKeys", "parameterKeys", "constraints"] as const;
export type KeyList = (typeof KEY_LISTS)[number];

export interface Version extends Readonly<Record<KeyList, readonly string[]>> {
  readonly date: string;
  readonly deletionPolicies: ReadonlyMap<string, DeletionPolicy>;
  readonly functions: ReadonlyMap<string, FunctionEntry>;
}

/** What a version adds to, or replaces in, the one before it. */
interface Change extends Partial<Record<KeyList, readonly string[]>> {
  readonly date: string;
  readonly release?: string;
  readonly deletionPolicies?: Readonly<Record<string, DeletionPolicy>>;
  readonly functions?: Readonly<Record<string, FunctionEntry>>;
}

const CHANGES: readonly Change[] = [
  {
    date: "2013-05-23",
    sections: [VERSION_KEY, "description", "parameter_groups", "parameters", "resources", "outputs"],
    resourceKeys: ["type", "properties", "metadata", "depends_on", "update_policy", "deletion_policy", "description"],
    outputKeys: ["value", "description"],
    parameterKeys: ["type", "label", "description", "default", "hidden", "constraints", "immutable", "schema"],
    constraints: ["range", "length", "allowed_values", "allowed_pattern", "custom_constraint"],
    deletionPolicies: { Delete: "Delete", Retain: "Retain", Snapshot: "Snapshot" },
    functions: {
      get_param: getParam,
      get_resource: getResource,
      get_attr: getAttrThenSelect,
      get_file: getFile,
      list_join: joinOne,
      str_replace: replaceScalars,
      resource_facade: "unsupported",
      Ref: "unsupported",
      "Fn::Base64": "unsupported",
      "Fn::GetAZs": "unsupported",
      "Fn::Join": "unsupported",
      "Fn::MemberListToMap": "unsupported",
      "Fn::Replace": "unsupported",
      "Fn::ResourceFacade": "unsupported",
      "Fn::Select": "unsupported",
      "Fn::Split": "unsupported",
    },
  },
  {
    date: "2014-10-16",
    functions: {
      get_attr: getAttr,
      Ref: { removedFor: "get_resource or get_param" },
      "Fn::Base64": { removedFor: "the text itself" },
      "Fn::GetAZs": { removedFor: "a parameter" },
      "Fn::Join": { removedFor: "list_join" },
      "Fn::MemberListToMap": { removedFor: "a json parameter" },
      "Fn::Replace": { removedFor: "str_replace" },
      "Fn::ResourceFacade": { removedFor: "resource_facade" },
      "Fn::Split": { removedFor: "str_split (from 2015-10-15)" },
    },
  },
  { date: "2015-04-30", functions: { digest: "unsupported", repeat: "unsupported" } },
  {
    date: "2015-10-15",
    functions: {
      get_attr: getAttrOrAll,
      list_join: joinMany,
      str_replace: replaceAny,
      str_split: "unsupported",
      "Fn::Select": { removedFor: "a path in get_param or get_attr" },
    },
  },
  { date: "2016-04-08", functions: { map_merge: "unsupported" } },
  {
    date: "2016-10-14",
    release: "newton",
    sections: ["conditions"],
    resourceKeys: ["condition", "external_id"],
    outputKeys: ["condition"],
    deletionPolicies: { delete: "Delete", retain: "Retain", snapshot: "Snapshot" },
    functions: { if: "unsupported", map_replace: "unsupported", yaql: "unsupported" },
  },
  {
    date: "2017-02-24",
    release: "ocata",
    constraints: ["modulo"],
    functions: { filter: "unsupported", str_replace_strict: "unsupported" },
  },
  {
    date: "2017-09-01",
    release: "pike",
    functions: {
      contains: "unsupported",
      list_concat: "unsupported",
      list_concat_unique: "unsupported",
      make_url: "unsupported",
      str_replace_vstrict: "unsupported",
    },
  },
  { date: "2018-03-02", release: "queens", parameterKeys: ["tags"] },
  { date: "2018-08-31", release: "rocky" },
  { date: "2021-04-16", release: "wallaby" },
];

/** By date and by release name, oldest first. */
export const VERSIONS: ReadonlyMap<string, Version> = new Map(
  CHANGES.flatMap(({ date, release }, index) => {
    const version = accumulate(date, CHANGES.slice(0, index + 1));
    return (release ? [date, release] : [date]).map((name) => [name, version] as const);
  }),
);

/** Advice for a key that only later versions have. */
export function needsVersion(list: KeyList, key: string): string | undefined {
  const change = CHANGES.find((one) => one[list]?.includes(key));
  return change && ` It needs ${VERSION_KEY} ${change.date} or later.`;
}

function accumulate(date: string, changes: readonly Change[]): Version {
  const lists = KEY_LISTS.map((list) => [list, changes.flatMap((change) => change[list] ?? [])]);
  return {
    date,
    ...(Object.fromEntries(lists) as Record<KeyList, string[]>),
    deletionPolicies: new Map(changes.flatMap((change) => Object.entries(change.deletionPolicies ?? {}))),
    functions: new Map(changes.flatMap((change) => Object.entries(change.functions ?? {}))),
  };
}
