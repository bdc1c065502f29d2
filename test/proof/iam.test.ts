import { expect, test } from "vitest";
import { EC2_CHANGE_ACTIONS, EC2_CREATE_ACTIONS } from "../../shared/cloud/actions.ts";
import { explain } from "../../shared/cloud/explain.ts";
import { lookUp } from "./iam/reference.ts";

// The quick form of `npm run test:iam`, which needs no synthesis.
test("EC2's tables name every type that AWS requires, and ask for a tag only where AWS supplies it", async () => {
  const actions = Object.entries({ ...EC2_CREATE_ACTIONS, ...EC2_CHANGE_ACTIONS });
  for (const [action, { creates = [], owns = [], changes = [], refersTo }] of actions) {
    const { resourceTypes } = await lookUp(`ec2:${action}`);
    const typesWith = (key: string) =>
      resourceTypes
        .filter(({ conditionKeys }) => conditionKeys.some((one) => one.startsWith(key)))
        .map(({ name }) => name);
    const required = resourceTypes.filter((type) => type.required).map(({ name }) => name);
    expect([...creates, ...owns, ...changes, ...refersTo], action).toEqual(expect.arrayContaining(required));
    expect(typesWith("aws:RequestTag/"), action).toEqual(expect.arrayContaining(creates));
    expect(typesWith("aws:ResourceTag/"), action).toEqual(expect.arrayContaining([...owns, ...changes]));
  }
  console.log(`IAM: ${actions.length} EC2 actions agree with the Service Authorization Reference.`);
});

test("a denied copy names the volume that lacks the tag", () => {
  const refused = {
    action: "CreateSnapshot",
    input: { VolumeId: "vol-0a" },
    code: "UnauthorizedOperation",
    message: "No",
  };
  expect(explain(refused, { region: "us-east-1", install: "blue" })).toContain("=blue. Add that tag to vol-0a");
});
