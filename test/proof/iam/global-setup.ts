import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { deployed, REGION, type Role, rolesOf } from "./roles.ts";
import { synthesize } from "./synthesize.ts";

/** Granted, and for a good reason never seen by the judge. */
const UNSEEN: Record<string, string> = {
  "logs:": "Lambda writes the log",
  "sqs:": "Lambda polls the queue",
  "lambda:InvokeFunction": "the embedded host calls the host worker and the relay in its own process",
  "iam:CreateServiceLinkedRole": "ELB makes this call, with the worker's rights, for an account's first balancer",
  "ec2:DescribeAccountAttributes": "ELB makes this call too",
  "ec2:GetSecurityGroupsForVpc": "and this one",
  "s3:GetObjectVersion": "the embedded host reads uploads from a folder",
};

/** Synthesizes the policies before the tests, and afterwards reports what they grant and nothing used. */
export default function setup(project: TestProject): () => void {
  const optedIn = synthesize({ props: () => ({ runCommand: true }) });
  const [{ id }] = deployed(optedIn, "AWS::StepFunctions::StateMachine");
  const folder = mkdtempSync(join(tmpdir(), "hearth-"));
  const tally = join(folder, "tally.jsonl");
  writeFileSync(tally, "");
  project.provide("roles", rolesOf(synthesize()));
  project.provide("rolesWithRunCommand", rolesOf(optedIn));
  project.provide("agentRole", deployed(optedIn, "AWS::IAM::InstanceProfile")[0].Roles[0]);
  project.provide("machine", `arn:aws:states:${REGION}:123456789012:stateMachine:${id}`);
  project.provide("tally", tally);
  return () => {
    const lines = readFileSync(tally, "utf8").split("\n").filter(Boolean);
    rmSync(folder, { recursive: true });
    // A run of a few files leaves much unused.
    if (!report(rolesOf(optedIn), lines) && !project.vitest.filenamePattern?.length) process.exitCode = 1;
  };
}

/** Says whether every granted action is accounted for. */
function report(roles: Record<string, Role>, lines: readonly string[]): boolean {
  const tallies = lines.map((line) => JSON.parse(line));
  const used = new Set<string>(tallies.flatMap((one) => one.used));
  const actions = new Set([...used].map((one) => one.split(" ")[1]));
  console.log(`IAM: judged ${tallies.reduce((sum, one) => sum + one.calls, 0)} calls of ${actions.size} actions.`);
  const unused = new Set<string>();
  for (const [lambda, { statements }] of Object.entries(roles)) {
    const granted = new Set(statements.flatMap(({ Effect, Action }) => (Effect === "Allow" ? Action : [])));
    const idle = [...granted].filter((action) => !used.has(`${lambda} ${action}`) && !isUnseen(action));
    if (idle.length > 0) console.log(`  ${lambda} did not use: ${idle.join(" ")}`);
    for (const action of idle) if (!actions.has(action)) unused.add(action);
  }
  if (unused.size > 0) console.error(`Granted, and used by no Lambda: ${[...unused].join(" ")}`);
  return unused.size === 0;
}

function isUnseen(action: string): boolean {
  return action in UNSEEN || `${action.split(":")[0]}:` in UNSEEN;
}
