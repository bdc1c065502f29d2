import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

const PAGE_ROWS = 200;

interface Props<T> {
  /** What the rows are, in the plural. */
  readonly noun: string;
  readonly items: readonly T[];
  readonly columns: Readonly<Record<string, (item: T) => ComponentChildren>>;
  keyOf(item: T): string;
  /** What the filter searches. */
  wordsOf(item: T): readonly (string | null)[];
}

export function Table<T>({ noun, items, columns, keyOf, wordsOf }: Props<T>): JSX.Element {
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(PAGE_ROWS);
  const sought = filter.trim().toLowerCase();
  const found = sought ? items.filter((item) => wordsOf(item).join("\n").toLowerCase().includes(sought)) : items;
  return (
    <div class="card listing">
      <div class="tools">
        <input
          type="search"
          aria-label={`Filter ${noun}`}
          placeholder={`Filter ${noun}`}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <span class="muted">
          {Math.min(found.length, limit)} of {items.length}
        </span>
      </div>
      <table aria-label={noun}>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {found.slice(0, limit).map((item) => (
            <tr key={keyOf(item)}>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading}>{cell(item)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {found.length > limit && (
        <div class="tools">
          <button type="button" onClick={() => setLimit(limit + PAGE_ROWS)}>
            Show more
          </button>
        </div>
      )}
    </div>
  );
}
