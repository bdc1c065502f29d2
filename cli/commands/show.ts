import { ApiClient } from "../api-client.ts";
import type { Resource, Stack } from "../api-types.ts";
import { outputRows, printSection, printStatus } from "../stack-report.ts";
import { printJson, stdout, textOf } from "../terminal.ts";

export async function show(nameOrId: string, { json }: { readonly json?: boolean }): Promise<void> {
  const api = ApiClient.fromEnvironment();
  const address = await api.find(nameOrId);
  const stack = await api.stack(address);
  if (json) return printJson(stack.raw);
  const resources = await api.resources(address);
  printStatus(stack);
  stdout.table(summaryRows(stack), "  ");
  printSection("Parameters", parameterRows(stack));
  printSection("Resources", resources.map(resourceRow));
  printSection("Outputs", outputRows(stack));
}

function summaryRows(stack: Stack): string[][] {
  const facts = {
    Reason: stack.stack_status_reason,
    Id: stack.id,
    Created: stack.creation_time,
    Updated: stack.updated_time,
    Tags: stack.tags?.join(", "),
    Description: stack.description?.trim().replace(/\s+/g, " "),
  };
  return Object.entries(facts).flatMap(([label, text]) => (text ? [[label, text]] : []));
}

function parameterRows({ parameters }: Stack): string[][] {
  const declared = [...(parameters ?? [])].filter(([name]) => !/^(OS|AWS)::/.test(name));
  return declared.map(([name, value]) => [name, textOf(value)]);
}

function resourceRow(resource: Resource): string[] {
  return [
    resource.resource_name,
    resource.resource_type,
    resource.resource_status,
    resource.physical_resource_id ?? "",
  ];
}
