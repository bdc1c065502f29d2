import { ManagedPolicy } from "aws-cdk-lib/aws-iam";
import { beforeAll, expect, test } from "vitest";
import { Hearth } from "../../../infra/index.ts";
import { EC2_CHANGE_ACTIONS, EC2_CREATE_ACTIONS } from "../../../shared/cloud/actions.ts";
import { bucketPrefix } from "../../../shared/cloud/s3-actions.ts";
import { allows } from "./policy.ts";
import { deployed, type Json, rolesOf } from "./roles.ts";
import { synthesize } from "./synthesize.ts";

let template: Json;
let installs: Json[];

const isSecond = (id) => /^(Hearth)?Two/.test(id);

beforeAll(() => {
  template = synthesize({
    props(stack) {
      const permissionsBoundary = ManagedPolicy.fromManagedPolicyName(stack, "Boundary", "limits");
      // The source folders stand in for the bundles.
      new Hearth(stack, "HearthTwo", { bundles: "functions", runCommand: true, permissionsBoundary });
      return { install: undefined, runCommand: true };
    },
  });
  installs = [false, true].map((second) => {
    const roles = Object.entries(rolesOf(template)).flatMap(([id, role]) => (isSecond(id) === second ? role : []));
    const name = roles[0].environment.HEARTH_INSTALL;
    const ids = Object.keys(template.Resources).filter((id) => isSecond(id) === second);
    const marks = new RegExp([name, bucketPrefix(name), ...ids.map((id) => `\\b${id}`)].join("|"));
    const resources = (type) => deployed(template, type).filter(({ id }) => isSecond(id) === second);
    return { name, roles, resources, isNamedIn: (value) => marks.test(JSON.stringify(value)) };
  });
});

/** A call may name what is not the install's, as a launch names a subnet. IAM still checks what the call changes. */
function onlyRefers({ action, resource }) {
  const {
    refersTo = [],
    changes = [],
    owns = [],
  } = { ...EC2_CREATE_ACTIONS, ...EC2_CHANGE_ACTIONS }[action.slice("ec2:".length)] ?? {};
  const isOfType = (type) => resource.endsWith(`:${type}/x`);
  return refersTo.some(isOfType) && ![...changes, ...owns].some(isOfType);
}

const bothWays = () => [installs, installs.toReversed()];

test("no role of one may do what the other's may do to its own things", () => {
  for (const [own, other] of bothWays()) {
    const requests = own.roles
      .flatMap(({ statements }) => statements.filter(({ Effect }) => Effect === "Allow"))
      .flatMap(({ Action, Resource, Condition }) =>
        [Resource]
          .flat()
          .map((arn) => ({ resource: arn.replaceAll("*", "x"), context: Condition?.StringEquals }))
          .filter(own.isNamedIn)
          .flatMap((target) => [Action].flat().map((action) => ({ action, ...target }))),
      );
    const services = new Set(requests.map(({ action }) => action.split(":")[0]));
    expect([...services]).toEqual(
      expect.arrayContaining("ec2 elasticloadbalancing s3 cloudwatch ssm iam dynamodb kms states lambda".split(" ")),
    );
    const allowedTo = ({ roles }) => {
      const statements = roles.flatMap((role) => role.statements).filter(({ Effect }) => Effect === "Allow");
      return requests.filter((request) => allows(statements, request));
    };
    expect(allowedTo(own)).toHaveLength(requests.length);
    expect(allowedTo(other).filter((request) => !onlyRefers(request))).toEqual([]);
  }
});

test("each rule hears only of its own install, and tells only its own", () => {
  for (const [own, other] of bothWays()) {
    const rules = own.resources("AWS::Events::Rule");
    const patterns = rules.flatMap(({ EventPattern }) => EventPattern ?? []);
    expect(patterns.map(own.isNamedIn)).toEqual([true, true, true, true]);
    expect(rules.filter(other.isNamedIn)).toEqual([]);
    // The one match that is not exact ends in a slash, so "blue" does not hear of "blue-2".
    expect(patterns.flatMap(({ detail }) => detail.alarmName ?? [])).toEqual([{ prefix: `hearth/${own.name}/` }]);
  }
});

test("they share no physical name or metric, and neither refers to the other", () => {
  const types = new Set(Object.values<Json>(template.Resources).map(({ Type }) => Type));
  const [first, second] = installs.map(({ resources }) => [...types].flatMap(resources));
  const namesIn = (resources) =>
    resources.flatMap((properties) =>
      Object.entries(properties).flatMap(([key, value]) => (/(?<!^Metric|^Stage)Name$/.test(key) ? value : [])),
    );
  expect(namesIn(first)).toContain(installs[0].name);
  expect(namesIn(first).filter((name) => namesIn(second).includes(name))).toEqual([]);
  expect([first.filter(installs[1].isNamedIn), second.filter(installs[0].isNamedIn)]).toEqual([[], []]);
  for (const { name, resources } of installs) {
    const metrics = resources("AWS::Logs::MetricFilter").flatMap((filter) => filter.MetricTransformations);
    expect(new Set(metrics.map(({ MetricNamespace }) => MetricNamespace))).toEqual(new Set([`Hearth/${name}`]));
  }
});

test("a permissions boundary is on every role of its install, and on no other", () => {
  const boundaries = installs.map(({ resources }) =>
    resources("AWS::IAM::Role").map((role) => role.PermissionsBoundary),
  );
  expect(boundaries).toEqual([Array(10).fill(undefined), Array(10).fill("arn:aws:iam::123456789012:policy/limits")]);
});
