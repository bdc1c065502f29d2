import { type Position, type Site, TemplateError } from "./diagnostics.ts";
import { isList, isMap, type Value } from "./value.ts";

export type Step = string | number;

/** Where in the text each entry of each list and map starts. A parser fills it only when asked to. */
export type Offsets = Map<Value, Map<Step, number>>;

/** A fault that a parser found at an offset of its text. */
export class TextError extends TemplateError {
  constructor(
    code: string,
    message: string,
    readonly offset: number,
  ) {
    super(code, message);
  }
}

class PathSite implements Site {
  constructor(
    private readonly locate: (path: readonly Step[]) => Position,
    private readonly parent?: PathSite,
    private readonly step: Step = "",
  ) {}

  child(step: Step): Site {
    return new PathSite(this.locate, this, step);
  }

  position(): Position {
    return this.locate(this.path());
  }

  private path(): Step[] {
    return this.parent ? [...this.parent.path(), this.step] : [];
  }
}

/** Turns offsets into lines and columns. */
export class SourceText {
  private lineStarts: number[] | undefined;

  constructor(
    readonly text: string,
    private readonly file: string,
  ) {}

  at(offset: number): Site {
    return new PathSite(() => this.position(offset));
  }

  /** The site of the whole document. The text is parsed again, with offsets, when a position is first needed. */
  root(parse: (text: string, offsets: Offsets) => Value): Site {
    const offsets: Offsets = new Map();
    let root: Value | undefined;
    return new PathSite((path) => {
      root ??= parse(this.text, offsets);
      let value = root;
      let offset = 0;
      for (const step of path) {
        const found = offsets.get(value)?.get(step);
        if (found === undefined) break;
        offset = found;
        value = entryOf(value, step) ?? null;
      }
      return this.position(offset);
    });
  }

  private position(offset: number): Position {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { file: this.file, line: low + 1, column: offset - (this.lineStarts[low] ?? 0) + 1 };
  }
}

/** For a document that came without its text: positions in it as JSON indented by two, under a name that says so. */
export function siteInParsed(root: Value, file: string): Site {
  const heights = new Map<Value, number>();
  const height = (value: Value): number => {
    const items = entriesOf(value);
    if (items.length === 0) return 1;
    const lines = heights.get(value) ?? items.reduce((sum, [, item]) => sum + (heights.get(item) ?? height(item)), 2);
    heights.set(value, lines);
    return lines;
  };
  return new PathSite((path) => {
    let [value, line, column] = [root, 1, 1];
    for (const step of path) {
      const entry = entryOf(value, step);
      if (entry === undefined) break;
      for (const [key, item] of entriesOf(value)) {
        if (key === step) break;
        line += heights.get(item) ?? height(item);
      }
      [value, line, column] = [entry, line + 1, column + 2];
    }
    return { file: `${file} (as JSON)`, line, column };
  });
}

function entriesOf(value: Value): [Step, Value][] {
  return isList(value) || isMap(value) ? [...value.entries()] : [];
}

function entryOf(value: Value, step: Step): Value | undefined {
  if (typeof step === "number") return isList(value) ? value[step] : undefined;
  return isMap(value) ? value.get(step) : undefined;
}
