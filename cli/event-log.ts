import { type StackAddress, type StackEvent, stackOf } from "./api-types.ts";
import { count, printable, type Terminal } from "./terminal.ts";

const STATUS_WIDTH = "ROLLBACK_IN_PROGRESS".length;
const ROUTINE_REASON = /^(state changed|Stack \w+ (started|completed successfully))$/;

export interface Cause {
  readonly name: string;
  readonly reason: string;
}

/** Prints events, a line each. On a terminal, a last line says what is still under way. */
export class EventLog {
  /** What failed in the last operation and its rollback, oldest first, but for failures that only follow from another. */
  readonly causes: Cause[] = [];
  private readonly stacksWithFailures = new Set<string>();
  private readonly nestedPaths = new Map<string, string>();
  private readonly underWay = new Set<string>();
  private readonly startedAt = Date.now();
  private showsActivity = false;

  constructor(
    private readonly root: StackAddress,
    private readonly terminal: Terminal,
  ) {}

  print(event: StackEvent): void {
    const { resource_status: status, physical_resource_id: physicalId } = event;
    const stack = stackOf(event) ?? this.root;
    const isAboutStack = physicalId === stack.id;
    // The resource that owns a nested stack tells the same story.
    if (isAboutStack && stack.id !== this.root.id) return;
    const name = isAboutStack ? stack.name : this.pathOf(stack, event.resource_name);
    const reason = event.resource_status_reason ?? "";
    if (status.endsWith("_FAILED")) this.noteFailure({ name, reason }, stack.id, physicalId);
    if (isAboutStack && status.endsWith("_IN_PROGRESS") && !status.startsWith("ROLLBACK")) {
      this.causes.length = 0;
      this.stacksWithFailures.clear();
    }
    if (!isAboutStack) {
      if (physicalId) this.nestedPaths.set(physicalId, name);
      if (status.endsWith("_IN_PROGRESS")) this.underWay.add(name);
      else this.underWay.delete(name);
    }
    const created = !isAboutStack && status === "CREATE_COMPLETE" ? (physicalId ?? "") : "";
    this.write(event.event_time, status, name, reason && !ROUTINE_REASON.test(reason) ? reason : created);
  }

  showActivity(): void {
    const { stream, isInteractive } = this.terminal;
    this.clearActivity();
    if (!isInteractive || this.underWay.size === 0) return;
    const seconds = Math.round((Date.now() - this.startedAt) / 1000);
    const text = `${seconds}s, ${count(this.underWay.size, "resource")} in progress: ${[...this.underWay].join(", ")}`;
    // A line that wrapped could not be rubbed out.
    const line = printable(text.slice(0, (stream.columns || 80) - 1)).replace(/\s/g, " ");
    stream.write(this.terminal.paint("dim", line));
    this.showsActivity = true;
  }

  clearActivity(): void {
    if (!this.showsActivity) return;
    this.terminal.stream.cursorTo(0);
    this.terminal.stream.clearLine(0);
    this.showsActivity = false;
  }

  private noteFailure(cause: Cause, stackId: string, physicalId: string | null): void {
    if (!this.stacksWithFailures.has(physicalId ?? "")) this.causes.push(cause);
    this.stacksWithFailures.add(stackId);
  }

  private pathOf(stack: StackAddress, resource: string): string {
    if (stack.id === this.root.id) return resource;
    // Until a resource is created, its events give its nested stack's name in the place of the id.
    return `${this.nestedPaths.get(stack.id) ?? this.nestedPaths.get(stack.name) ?? stack.name}.${resource}`;
  }

  private write(time: string, status: string, name: string, detail: string): void {
    const { terminal } = this;
    const cells = [terminal.paint("dim", time), terminal.status(status.padEnd(STATUS_WIDTH)), printable(name)];
    if (detail) cells.push(terminal.paint("dim", printable(detail)));
    this.clearActivity();
    terminal.line(cells.join("  "));
  }
}
