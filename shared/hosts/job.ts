import type { Facts } from "../resources/part.ts";

/** How to reach a host. Nothing in here may reach the script, an event or a log. */
export type Connection =
  | {
      readonly via: "ssh";
      readonly address: string;
      readonly port: number;
      readonly user: string;
      readonly password?: string;
      /** The text of a private key. */
      readonly key?: string;
      /** Given by the template or pinned on first use, as in `ssh-ed25519 AAAA…`. Any other key fails. */
      readonly hostKey: string;
    }
  | { readonly via: "ssm"; readonly instanceId: string };

/** One run of one script on one host. */
export interface JobSpec {
  readonly connection: Connection;
  /** For messages: "Standard.configure". */
  readonly label: string;
  /** The script is the file of this name. */
  readonly script: string;
  /** What is copied to the host, and what `ctx download-resource` can ask for, each as its name and text. */
  readonly files: readonly (readonly [string, string])[];
  readonly environment: readonly (readonly [string, string])[];
  readonly args: readonly string[];
  readonly cwd: string | undefined;
  readonly commandPrefix: string | undefined;
  readonly useSudo: boolean;
  /** A non-zero exit is not a failure. */
  readonly warnOnly: boolean;
  /** A failure does not quote stderr. */
  readonly hidesOutput: boolean;
  /** What `ctx` can read, as JSON: `{node: {name, properties, attributes, capabilities}, source_node, target_node}`. */
  readonly context: string;
  /** The exported variables to collect when the script ends. */
  readonly outputs: readonly string[];
  /** Texts to mask in whatever comes back, beside the connection's own. */
  readonly secrets: readonly string[];
  /** It gets Cloudify's `ctx`, with a `context` to match, and is run once: if it fails, its facts say so. */
  readonly dialect?: "cloudify";
  /** The host stops it after this long. */
  readonly timeoutSeconds?: number;
}

export interface JobFacts extends Facts {
  /** What `ctx … attributes … = VALUE` wrote, in order. `entity` is node, source_node or target_node; in Cloudify, instance, source or target. */
  readonly writes: readonly { readonly entity: string; readonly path: readonly string[]; readonly json: string }[];
  readonly outputs: readonly (readonly [string, string])[];
  /** What `ctx logger` was given, masked and cut short. */
  readonly log: readonly string[];
  readonly failure?: JobFailure;
}

/** How a Cloudify script went wrong. The message is masked. */
export type JobFailure =
  | { readonly kind: "exit"; readonly message: string; readonly code: number }
  | { readonly kind: "retry"; readonly message: string; readonly afterSeconds: number | undefined }
  | { readonly kind: "abort" | "timeout"; readonly message: string };

/** Waits for a host to answer, and learns its key. `machine` tells a new host from an old one at the same address. */
export interface HostKeySpec {
  readonly address: string;
  readonly port: number;
  readonly machine: string;
  /** The key that it has just shown, so that it need not be asked. */
  readonly seen?: string;
}

export interface HostKeyFacts extends Facts {
  readonly hostKey: string;
}
