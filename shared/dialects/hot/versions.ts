import { getAZs, ref } from "../cfn/functions.ts";
import { and, areEqual, ifElse, ifOrNothing, not, or } from "../heat/condition-functions.ts";
import { contains } from "../heat/functions/contains.ts";
import { digest } from "../heat/functions/digest.ts";
import { filter } from "../heat/functions/filter.ts";
import { fnBase64 } from "../heat/functions/fn-base64.ts";
import { fnJoin } from "../heat/functions/fn-join.ts";
import { fnMemberListToMap } from "../heat/functions/fn-member-list-to-map.ts";
import { fnReplace } from "../heat/functions/fn-replace.ts";
import { fnResourceFacade } from "../heat/functions/fn-resource-facade.ts";
import { fnSelect } from "../heat/functions/fn-select.ts";
import { fnSplit } from "../heat/functions/fn-split.ts";
import { getAttr, getAttrOrAll, getAttrThenSelect } from "../heat/functions/get-attr.ts";
import { getFile } from "../heat/functions/get-file.ts";
import { getParam } from "../heat/functions/get-param.ts";
import { getResource } from "../heat/functions/get-resource.ts";
import { listConcat, listConcatUnique } from "../heat/functions/list-concat.ts";
import { joinMany, joinOne } from "../heat/functions/list-join.ts";
import { makeUrl } from "../heat/functions/make-url.ts";
import { mapMerge } from "../heat/functions/map-merge.ts";
import { mapReplace } from "../heat/functions/map-replace.ts";
import { repeatLists, repeatListsOrMaps, repeatOrPair } from "../heat/functions/repeat.ts";
import { resourceFacade } from "../heat/functions/resource-facade.ts";
import { replaceAny, replaceScalars, replaceStrict, replaceVeryStrict } from "../heat/functions/str-replace.ts";
import { strSplit } from "../heat/functions/str-split.ts";
import { yaql } from "../heat/functions/yaql.ts";
import { tabulate } from "../heat/version-table.ts";
import { HOT } from "./dialect.ts";

export const HOT_VERSIONS = tabulate(HOT, [
  {
    key: "heat_template_version",
    date: "2013-05-23",
    sections: ["heat_template_version", "description", "parameter_groups", "parameters", "resources", "outputs"],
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
      resource_facade: resourceFacade,
      Ref: ref,
      "Fn::Base64": fnBase64,
      "Fn::GetAZs": getAZs,
      "Fn::Join": fnJoin,
      "Fn::MemberListToMap": fnMemberListToMap,
      "Fn::Replace": fnReplace,
      "Fn::ResourceFacade": fnResourceFacade,
      "Fn::Select": fnSelect,
      "Fn::Split": fnSplit,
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
  { date: "2015-04-30", functions: { digest, repeat: repeatLists } },
  {
    date: "2015-10-15",
    functions: {
      get_attr: getAttrOrAll,
      list_join: joinMany,
      str_replace: replaceAny,
      str_split: strSplit,
      "Fn::Select": { removedFor: "a path in get_param or get_attr" },
    },
  },
  { date: "2016-04-08", functions: { map_merge: mapMerge } },
  {
    date: "2016-10-14",
    release: "newton",
    sections: ["conditions"],
    resourceKeys: ["condition", "external_id"],
    outputKeys: ["condition"],
    deletionPolicies: { delete: "Delete", retain: "Retain", snapshot: "Snapshot" },
    functions: { if: ifElse, map_replace: mapReplace, repeat: repeatListsOrMaps, yaql },
    conditionFunctions: { get_param: getParam, equals: areEqual, not, and, or },
  },
  {
    date: "2017-02-24",
    release: "ocata",
    constraints: ["modulo"],
    functions: { filter, str_replace_strict: replaceStrict },
  },
  {
    date: "2017-09-01",
    release: "pike",
    functions: {
      contains,
      list_concat: listConcat,
      list_concat_unique: listConcatUnique,
      make_url: makeUrl,
      repeat: repeatOrPair,
      str_replace_vstrict: replaceVeryStrict,
    },
    conditionFunctions: { contains, yaql },
  },
  { date: "2018-03-02", release: "queens", parameterKeys: ["tags"] },
  { date: "2018-08-31", release: "rocky" },
  { date: "2021-04-16", release: "wallaby", functions: { if: ifOrNothing } },
]);
