import { and, areEqual, ifElse, notInList, or } from "../heat/condition-functions.ts";
import { fnBase64 } from "../heat/functions/fn-base64.ts";
import { fnJoin } from "../heat/functions/fn-join.ts";
import { fnMemberListToMap } from "../heat/functions/fn-member-list-to-map.ts";
import { fnReplace } from "../heat/functions/fn-replace.ts";
import { fnResourceFacade } from "../heat/functions/fn-resource-facade.ts";
import { fnSelect } from "../heat/functions/fn-select.ts";
import { fnSplit } from "../heat/functions/fn-split.ts";
import { tabulate } from "../heat/version-table.ts";
import { CFN, CONSTRAINT_KEYS } from "./dialect.ts";
import { findInMap, getAtt, getAZs, parameterRef, ref } from "./functions.ts";

const HEAT_KEY = "HeatTemplateFormatVersion";
const AWS_KEY = "AWSTemplateFormatVersion";

/** The older date is the richer version. */
export const CFN_VERSIONS = tabulate(CFN, [
  {
    key: HEAT_KEY,
    date: "2012-12-12",
    sections: [HEAT_KEY, AWS_KEY, "Description", "Mappings", "Parameters", "Resources", "Outputs"],
    resourceKeys: ["Type", "Properties", "Metadata", "DependsOn", "UpdatePolicy", "DeletionPolicy", "Description"],
    outputKeys: ["Value", "Description"],
    parameterKeys: [
      ...["Type", "Label", "Description", "Default", "NoEcho", "ConstraintDescription"],
      ...[...CONSTRAINT_KEYS.values()].flat().filter((key) => key !== undefined),
    ],
    deletionPolicies: { Delete: "Delete", Retain: "Retain", Snapshot: "Snapshot" },
    functions: {
      Ref: ref,
      "Fn::Base64": fnBase64,
      "Fn::FindInMap": findInMap,
      "Fn::GetAtt": getAtt,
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
    key: AWS_KEY,
    date: "2010-09-09",
    sections: ["Conditions"],
    resourceKeys: ["Condition"],
    outputKeys: ["Condition"],
    functions: { "Fn::If": ifElse },
    conditionFunctions: {
      Ref: parameterRef,
      "Fn::FindInMap": findInMap,
      "Fn::Equals": areEqual,
      "Fn::Not": notInList,
      "Fn::And": and,
      "Fn::Or": or,
    },
  },
]);
