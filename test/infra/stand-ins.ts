import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { openDatabase } from "../../local/database.ts";
import { listen } from "../../local/http.ts";

/** Just enough of AWS on loopback for the Lambdas. Returns their environment and the calls that they make. */
export async function startStandIns() {
  const database = await openDatabase(undefined);
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url.startsWith("/uploads/")) {
      calls.push({ action: `${request.method} object`, input: { url: request.url, body } });
      return response.end(request.method === "GET" ? "heat_template_version: rocky" : "");
    }
    const action = request.headers["x-amz-target"]?.split(".")[1];
    const input = action ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    calls.push({ action: action ?? input.Action, input });
    const [status, answer] = action ? jsonService(action, input) : ec2(input.Action);
    response.writeHead(status).end(typeof answer === "string" ? answer : JSON.stringify(answer));
  });
  onTestFinished(async () => {
    await promisify(server.close).call(server);
    await database.close();
  });

  const { accessKeyId } = await database.dynamo.config.credentials();
  const { port } = await database.dynamo.config.endpoint();
  const environment = {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_REGION: "us-east-1",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: await listen(server, 0),
    AWS_ENDPOINT_URL_DYNAMODB: `http://127.0.0.1:${port}`,
  };
  return { environment, table: database.table, calls };
}

function jsonService(action, input) {
  if (action === "Encrypt") return [200, { CiphertextBlob: input.Plaintext }];
  if (action === "Decrypt") return [200, { Plaintext: input.CiphertextBlob }];
  if (action === "PutEvents") return [200, { Entries: [{ EventId: "1" }] }];
  if (action === "StartExecution") return [400, { __type: "ExecutionAlreadyExists" }];
  if (action === "DescribeExecution") return [400, { __type: "ExecutionDoesNotExist" }];
  return [400, { __type: "UnknownOperationException" }];
}

function ec2(action) {
  const content = action === "AllocateAddress" ? "<allocationId>eipalloc-1</allocationId>" : "";
  return [200, `<${action}Response>${content}</${action}Response>`];
}
