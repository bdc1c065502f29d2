import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import type { Environment } from "minijinja-js";
import { LIMITS } from "../../limits.ts";
import { TemplateError } from "../diagnostics.ts";
import { withinProcessorTime } from "../processor-time.ts";

export type Fail = (code: string, reason: string, line?: number) => Error;
/** Runs a filter that is written in JavaScript. */
export type Filters = (input: string, name: string, ...rest: unknown[]) => unknown;

/** The name under which templates reach `Filters`. */
export const BRIDGE = "__python";

const PAGE_BYTES = 65_536;
const MEMORY_SECTION = Buffer.from([5, 3, 1, 0]);

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: unknown;
};

let start: (() => Environment) | undefined;
let idle: Engine | undefined;

/** One WebAssembly instance of MiniJinja, which can reach nothing but its own memory and `Filters`. */
class Engine {
  /** What a filter threw. An exception must not pass through the instance. */
  fault: unknown;
  private filters: Filters | undefined;

  constructor(private readonly environment: Environment) {
    environment.debug = false;
    environment.fuel = LIMITS.jinjaSteps;
    environment.enablePyCompat();
    environment.addFilter(BRIDGE, (...args: Parameters<Filters>) => {
      try {
        return this.filters?.(...args);
      } catch (error) {
        this.fault = error;
        // No template value stands for a symbol, so the rendering stops with an error that has a line.
        return Symbol();
      }
    });
  }

  check(source: string): void {
    this.environment.addTemplate("checked", source);
    this.environment.clearTemplates();
  }

  hasFilter(name: string): boolean {
    return this.environment.evalExpr("name is filter", { name });
  }

  render(source: string, filters: Filters): string {
    this.filters = filters;
    return this.environment.renderStr(source, {});
  }
}

/** An instance that failed may have been stopped anywhere, so it is never used again. */
export function runEngine<Result>(work: (engine: Engine) => Result, fail: Fail): Result {
  start ??= load();
  const fresh = start;
  function attempt(): Result {
    const engine = idle ?? new Engine(fresh());
    idle = undefined;
    try {
      const result = work(engine);
      idle = engine;
      return result;
    } catch (error) {
      throw explain(error as Error, engine.fault, fail);
    }
  }
  const tooSlow = (): Error => fail("LimitExceeded", `It ran past the limit of ${LIMITS.jinjaMilliseconds} ms.`);
  return withinProcessorTime(LIMITS.jinjaMilliseconds, attempt, tooSlow);
}

function explain(error: Error, fault: unknown, fail: Fail): Error {
  const [, reason = error.message, place] = /^(.*?) \(in [^:]*:(\d+)\)/s.exec(error.message) ?? [];
  const line = place === undefined ? undefined : Number(place);
  if (fault instanceof TemplateError) return fail(fault.code, fault.message, line);
  if (error.name === "RuntimeError" || error.name === "RangeError" || fault instanceof RangeError) {
    return fail("LimitExceeded", `It nests too deeply, or needs more than the limit of ${LIMITS.jinjaBytes} bytes.`);
  }
  if (reason.includes("out of fuel")) {
    return fail("LimitExceeded", `It takes more than the limit of ${LIMITS.jinjaSteps} steps.`, line);
  }
  const plain = reason === "undefined value" ? "a value that is not defined has no attributes or items" : reason;
  return fail("InvalidJinja", `${plain.charAt(0).toUpperCase()}${plain.slice(1)}.`, line);
}

/**
 * The package makes one instance as it is imported, with no bound on its memory, and a trap ruins that instance. So its
 * loader is run once for each instance, on a module that has a bound.
 */
function load(): () => Environment {
  const resolve = createRequire(import.meta.url);
  const path = resolve.resolve("minijinja-js");
  const names = ["module", "require", "__dirname", "WebAssembly", "console", "FinalizationRegistry"];
  const loader = compileFunction(readFileSync(path, "utf8"), names, { filename: path });
  let compiled: object | undefined;
  function Module(bytes: Buffer): object {
    compiled ??= new WebAssembly.Module(withBoundedMemory(bytes));
    return compiled;
  }
  return () => {
    const module = { exports: {} as { Environment: typeof Environment } };
    // A panic is not logged, and no finalizer calls into a ruined instance.
    loader(module, resolve, dirname(path), { Module, Instance: WebAssembly.Instance }, { error() {} }, undefined);
    return new module.exports.Environment();
  };
}

/** Rewrites the section that says "one memory, of at least n pages" to give a maximum too, in two bytes of LEB128. */
function withBoundedMemory(wasm: Buffer): Buffer {
  const at = wasm.indexOf(MEMORY_SECTION);
  const pages = LIMITS.jinjaBytes / PAGE_BYTES;
  const section = Buffer.from([5, 5, 1, 1, wasm.readUInt8(at + 4), 0x80 | (pages & 0x7f), pages >> 7]);
  return Buffer.concat([wasm.subarray(0, at), section, wasm.subarray(at + 5)]);
}
