import type { Connection } from "./job.ts";

export type SshConnection = Extract<Connection, { via: "ssh" }>;

/** All that the host worker is told. */
export type HostRequest =
  | { readonly action: "learn-key"; readonly address: string; readonly port: number }
  | { readonly action: "run"; readonly connection: SshConnection; readonly program: string };

/** No reason quotes any part of the connection. */
export type HostReply =
  /** The host's key, or what the program printed. */
  | { readonly state: "answered"; readonly output: string; readonly errors: string }
  /** The program was not sent, and the same request may work later. */
  | { readonly state: "unreachable" | "login-denied"; readonly reason: string }
  /** The program may have run. */
  | { readonly state: "interrupted"; readonly reason: string }
  | { readonly state: "refused"; readonly reason: string };

/** Asks the host worker, which alone opens connections to hosts. */
export type Hosts = (request: HostRequest) => Promise<HostReply>;

/** For one request. A look for a job and then its start both fit in a cloud worker's time. */
export const HOST_CALL_MS = 8000;
