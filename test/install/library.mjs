import assert from "node:assert/strict";
import { validate } from "hearth-orchestrator";

const { valid, resources } = await validate("node_modules/hearth-orchestrator/examples/web-server/template.yaml");
assert(valid && resources.includes("server"));
