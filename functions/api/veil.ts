import type { Ports, Secret, Secrets } from "../../shared/engine/ports.ts";
import { UNKNOWN } from "../../shared/template/unknown.ts";

// A reader may rehearse a blueprint of its own making, which could spell a secret out in a form that no mask knows.

/** Ports on which every secret's value is an unknown. */
export function withoutSecretValues(ports: Ports): Ports {
  return veiled(ports, async (project, name) => (await ports.secrets.get(project, name)) && anySecret(name));
}

/** The same, and every secret exists. A template is valid whatever the store holds today. */
export function withoutSecretStore(ports: Ports): Ports {
  return veiled(ports, async (_project, name) => anySecret(name));
}

function veiled(ports: Ports, get: Secrets["get"]): Ports {
  return { ...ports, secrets: { ...ports.secrets, get, list: async () => [] } };
}

function anySecret(name: string): Secret {
  return { name, value: UNKNOWN, updatedAt: 0 };
}
