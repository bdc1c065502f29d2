import { LIMITS } from "../../limits.ts";
import { millisecondsLeft, outOfTime } from "../../template/allowance.ts";
import { withinProcessorTime } from "../../template/processor-time.ts";
import { limitExceeded } from "./errors.ts";

const BYTES_PER_ITEM = 8;
const CHARACTERS_PER_STEP = 64;
const INTEGER_BOUND = 10n ** BigInt(LIMITS.integerDigits);

// Evaluation is synchronous and never nested, so one account serves every expression in turn.
let used = { steps: 0, bytes: 0, depth: 0 };

/** Steps and bytes stop a runaway at the same point on every machine. The clock stops what they miss: backtracking. */
export function withinBudget<T>(work: () => T): T {
  const afresh = (): T => {
    used = { steps: 0, bytes: 0, depth: 0 };
    return work();
  };
  const limit = Math.min(LIMITS.yaqlMilliseconds, Math.ceil(millisecondsLeft()));
  try {
    return withinProcessorTime(limit, afresh, () =>
      limit < LIMITS.yaqlMilliseconds ? outOfTime() : limitExceeded("The expression", limit, "ms"),
    );
  } catch (error) {
    // A loop can stack lists or lazy sequences on one another without any call being nested.
    throw error instanceof RangeError && error.message.includes("call stack") ? tooDeep() : error;
  }
}

export function spend(steps = 1): void {
  used.steps += steps;
  if (used.steps > LIMITS.yaqlSteps) throw limitExceeded("The expression", LIMITS.yaqlSteps, "steps");
}

/** Pays for one pass over a string. */
export function scan(text: string): string {
  spend(Math.floor(text.length / CHARACTERS_PER_STEP));
  return text;
}

/** Call before building a list. */
export function reserveItems(count: number): void {
  reserve(count * BYTES_PER_ITEM);
}

/** Call before building a string. */
export function reserveText(length: number): void {
  if (length > LIMITS.textCharacters) throw limitExceeded("A string", LIMITS.textCharacters, "characters");
  reserve(length);
}

export function joinText(parts: readonly string[], separator = ""): string {
  reserveText(parts.reduce((sum, part, index) => sum + part.length + (index > 0 ? separator.length : 0), 0));
  return parts.join(separator);
}

export function boundedInteger(value: bigint): bigint {
  if (value >= INTEGER_BOUND || -value >= INTEGER_BOUND) throw tooManyDigits();
  return value;
}

/** Call before computing an integer that has at least this many bits. */
export function reserveBits(bits: number): void {
  if (bits * Math.log10(2) > LIMITS.integerDigits) throw tooManyDigits();
}

export function nested<T>(work: () => T): T {
  try {
    if (++used.depth > LIMITS.yaqlDepth) throw tooDeep();
    return work();
  } finally {
    used.depth--;
  }
}

export function tooDeep(): Error {
  return limitExceeded("The nesting of the expression", LIMITS.yaqlDepth, "levels");
}

function tooManyDigits(): Error {
  return limitExceeded("An integer", LIMITS.integerDigits, "digits");
}

function reserve(bytes: number): void {
  used.bytes += bytes;
  if (used.bytes > LIMITS.yaqlBytes) throw limitExceeded("The memory of the expression", LIMITS.yaqlBytes, "bytes");
}
