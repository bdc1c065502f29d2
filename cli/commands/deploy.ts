import { ApiClient, type Settings } from "../api-client.ts";
import type { StackAddress } from "../api-types.ts";
import { ask, type ConsentOptions, consentToUpdate } from "../consent.ts";
import { explainRefusal, printDiagnostics } from "../diagnostic-report.ts";
import { type Operation, report, type WaitOptions } from "../operation.ts";
import { type Packed, type PackOptions, packFromDisk } from "../packer.ts";
import { dataLosses, printPlan } from "../plan-report.ts";
import { stderr, stdout } from "../terminal.ts";

const UNCHANGED = "Nothing was changed.";

interface DeployOptions extends PackOptions, WaitOptions, ConsentOptions {
  readonly rollback?: boolean;
  readonly timeout?: number;
  readonly tag?: readonly string[];
}

export async function deploy(name: string, file: string, options: DeployOptions): Promise<void> {
  const packed = await explainRefusal(packFromDisk(file, options), new Map(), UNCHANGED);
  const api = ApiClient.fromEnvironment();
  const existing = await api.lookUp(name);
  const begun = existing
    ? await update(api, existing, packed, options)
    : {
        address: await create(api, name, packed, settingsIn(options, packed)),
        doing: "Creating",
        goal: /^CREATE_COMPLETE$/,
        losesData: false,
      };
  const nextStep = (status: string): string =>
    status === "ROLLBACK_COMPLETE"
      ? `the changes were undone${begun.losesData ? ", but a rollback does not bring back data that the update had already destroyed" : ""}. Fix the cause and deploy again.`
      : `fix the cause and deploy again${existing ? "" : `, or run "hearth destroy ${name}" to remove what was made`}.`;
  await report(api, { ...begun, showsOutputs: true, nextStep }, options);
}

export async function create(
  api: ApiClient,
  name: string,
  { bundle, sources }: Packed,
  settings: Settings,
): Promise<StackAddress> {
  const { address, diagnostics } = await explainRefusal(
    api.create(name, bundle, settings),
    sources,
    "Nothing was created.",
  );
  printDiagnostics(diagnostics, sources);
  return address;
}

async function update(
  api: ApiClient,
  address: StackAddress,
  packed: Packed,
  options: DeployOptions,
): Promise<Omit<Operation, "nextStep"> & { readonly losesData: boolean }> {
  const { bundle, sources } = packed;
  const plan = await explainRefusal(api.planUpdate(address, bundle), sources, UNCHANGED);
  const terminal = options.json ? stderr : stdout;
  printDiagnostics(plan.diagnostics, sources);
  printPlan(plan, terminal);
  terminal.line();
  const losesData = dataLosses(plan).length > 0;
  const { destroyData } = await consentToUpdate(
    address.name,
    losesData,
    options,
    process.stdin.isTTY ? ask : undefined,
  );

  const settings = settingsIn(options, packed);
  // Unlike the other settings, tags that a PUT leaves out are removed.
  const tags = settings.tags ?? (await api.stack(address, { withOutputs: false })).tags ?? [];
  const after = await api.lastEventId(address);
  await explainRefusal(api.update(address, bundle, { ...settings, tags }, destroyData), sources, UNCHANGED);
  return { address, after, doing: "Updating", goal: /^UPDATE_COMPLETE$/, losesData };
}

/** The command line beats an archive's hearth.yaml. */
function settingsIn(options: DeployOptions, { settings }: Packed): Settings {
  const { tag = settings.tags, timeout = settings.timeoutMinutes, rollback = settings.rollsBack } = options;
  return {
    tags: tag?.filter(Boolean),
    timeout_mins: timeout,
    disable_rollback: rollback === undefined ? undefined : !rollback,
  };
}
