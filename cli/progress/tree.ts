import type { Step } from "../event-log.ts";

export type Phase = "waiting" | "running" | "done" | "failed";

/** A resource that the plan says the operation will touch. */
export interface Expected {
  readonly path: readonly string[];
  readonly type: string;
}

export interface Node {
  readonly name: string;
  readonly parent?: Node;
  readonly children: Map<string, Node>;
  type: string;
  phase: Phase;
  /** Such as CREATE, or REPLACE or ROLLBACK, which no resource's event says. */
  action: string;
  detail: string;
  /** Taken by the actions that have ended. */
  spentMs: number;
  /** Of the running action. The two clocks may differ, so neither is compared with the other. */
  began?: { readonly onServer: number; readonly here: number };
  /** When its last event was read. */
  seenAt: number;
}

/** Where each resource of an operation stands, by its events so far. */
export class ProgressTree {
  readonly root: Node;

  constructor(stackName: string, expected: readonly Expected[] = []) {
    this.root = newNode(stackName);
    for (const { path, type } of expected) this.nodeAt(path).type = type;
  }

  add({ path, status, time, detail }: Step, now: number): void {
    const node = this.nodeAt(path);
    const [, action = status, state] = /^([A-Z]+)_(.*)$/.exec(status) ?? [];
    const phase = state === "IN_PROGRESS" ? "running" : state === "FAILED" ? "failed" : "done";
    const isUndoing = node !== this.root && this.root.action === "ROLLBACK";
    // What failed stays in view while it is cleared away.
    if (isUndoing && node.phase === "failed") return;
    const clearsOldSelf = action === "DELETE" && ["CREATE", "UPDATE", "REPLACE"].includes(node.action);
    const makesNewSelf = action === "CREATE" && ["DELETE", "REPLACE"].includes(node.action);
    const isReplaced = node !== this.root && (clearsOldSelf || makesNewSelf);
    node.action = isUndoing ? "ROLLBACK" : isReplaced ? "REPLACE" : action;
    if (detail || !isReplaced) node.detail = detail;
    node.phase = phase;
    node.seenAt = now;
    if (phase === "running") {
      node.began ??= { onServer: Date.parse(time), here: now };
    } else if (node.began) {
      node.spentMs += Date.parse(time) - node.began.onServer;
      node.began = undefined;
    }
  }

  /** The plan said that these might change, and they did not. After a failure, they show what was not reached. */
  dropUntouched(): void {
    if (this.root.phase === "failed") return;
    for (const node of descendants(this.root).reverse()) {
      if (node.phase === "waiting" && node.children.size === 0) node.parent?.children.delete(node.name);
    }
  }

  private nodeAt(path: readonly string[]): Node {
    let node = this.root;
    for (const name of path) {
      const child = node.children.get(name) ?? newNode(name, node);
      node.children.set(name, child);
      node = child;
    }
    return node;
  }
}

export function descendants(node: Node): Node[] {
  return [...node.children.values()].flatMap((child) => [child, ...descendants(child)]);
}

export function elapsedMs({ spentMs, began }: Node, now: number): number {
  return spentMs + (began ? now - began.here : 0);
}

function newNode(name: string, parent?: Node): Node {
  return {
    name,
    parent,
    children: new Map(),
    type: "",
    phase: "waiting",
    action: "",
    detail: "",
    spentMs: 0,
    seenAt: 0,
  };
}
