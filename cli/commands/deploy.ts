import { Refusal } from "../../shared/template/diagnostics.ts";
import { ApiClient, type StackAddress } from "../api-client.ts";
import { printDiagnostics } from "../diagnostic-report.ts";
import { EXIT, Failure } from "../failure.ts";
import { follow, printFailure } from "../follow.ts";
import { ApiFailure } from "../http.ts";
import { type Packed, type PackOptions, packFromDisk } from "../packer.ts";
import { outputRows, printSection, printStatus } from "../stack-report.ts";
import { printJson, stderr, stdout } from "../terminal.ts";

interface DeployOptions extends PackOptions {
  readonly wait: boolean;
  readonly json?: boolean;
}

export async function deploy(name: string, file: string, options: DeployOptions): Promise<void> {
  const packed = await packFromDisk(file, options);
  const api = ApiClient.fromEnvironment();
  const address = await create(api, name, packed);
  if (options.wait) await awaitCreation(api, address, options);
  else if (options.json) printJson((await api.stack(address)).raw);
  else stdout.line(`Creating ${name}. "hearth events ${name} --follow" shows its progress.`);
}

export async function create(api: ApiClient, name: string, { bundle, sources }: Packed): Promise<StackAddress> {
  try {
    const { address, diagnostics } = await api.create(name, bundle);
    printDiagnostics(diagnostics, sources);
    return address;
  } catch (error) {
    if (error instanceof ApiFailure && error.type === "StackExists") {
      throw new Failure(`The stack "${name}" already exists. Choose another name, or run "hearth destroy ${name}".`);
    }
    if (!(error instanceof Refusal)) throw error;
    printDiagnostics(error.diagnostics, sources);
    throw new Failure("The template was refused. Nothing was created.");
  }
}

async function awaitCreation(api: ApiClient, address: StackAddress, { json }: DeployOptions): Promise<void> {
  const outcome = await follow(api, address, json ? stderr : stdout);
  const { stack } = outcome;
  if (json) printJson(stack.raw);
  if (stack.stack_status !== "CREATE_COMPLETE") {
    printFailure(
      outcome,
      `run "hearth destroy ${address.name}" to remove what was made, fix the cause, and deploy again.`,
    );
    process.exitCode = EXIT.failed;
  } else if (!json) {
    stdout.line();
    printStatus(stack);
    printSection("Outputs", outputRows(stack));
  }
}
