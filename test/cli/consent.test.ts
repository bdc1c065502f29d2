import { expect, test } from "vitest";
import { consentToUpdate } from "../../cli/consent.ts";

const typing = (answer: string | undefined) => (answer === undefined ? undefined : async () => answer);

test.each([
  { losesData: false, options: { yes: true }, destroyData: false },
  { losesData: false, options: {}, answer: "Y", destroyData: false },
  { losesData: true, options: {}, answer: "app", destroyData: true },
  { losesData: true, options: { destroyData: true }, answer: "yes", destroyData: true },
  { losesData: true, options: { yes: true, destroyData: true }, destroyData: true },
])("goes ahead: %j", async ({ losesData, options, answer, destroyData }) => {
  expect(await consentToUpdate("app", losesData, options, typing(answer))).toEqual({ destroyData });
});

test.each([
  { losesData: false, options: {}, says: "pass --yes." },
  { losesData: false, options: {}, answer: "", says: 'answer "y"' },
  { losesData: true, options: {}, says: "--yes, and --destroy-data" },
  { losesData: true, options: {}, answer: "y", says: "not the stack's name" },
  { losesData: true, options: { yes: true }, answer: "app", says: "pass --destroy-data" },
  { losesData: true, options: { destroyData: true }, says: "pass --yes." },
])("declines: %j", async ({ losesData, options, answer, says }) => {
  await expect(consentToUpdate("app", losesData, options, typing(answer))).rejects.toThrow(says);
});
