import type { JSX } from "preact";
import type { Diagnostic } from "../../shared/template/diagnostics.ts";
import { toneOf } from "./code-area.tsx";

interface Props {
  readonly diagnostics: readonly Diagnostic[];
  /** The files that can be shown. */
  readonly files: readonly string[];
  onShow(diagnostic: Diagnostic): void;
}

export function DiagnosticList({ diagnostics, files, onShow }: Props): JSX.Element | null {
  if (diagnostics.length === 0) return null;
  return (
    <ul class="diagnostics" aria-label="Diagnostics">
      {diagnostics.map((diagnostic) => {
        const { severity, file, line, column, message, path } = diagnostic;
        const place = `${file}:${line}:${column}`;
        return (
          <li key={place + message} class={`notice ${toneOf(diagnostic)}`}>
            <strong>{severity}</strong>
            {files.includes(file) ? (
              <button type="button" class="as-link" onClick={() => onShow(diagnostic)}>
                {place}
              </button>
            ) : (
              <code>{place}</code>
            )}
            <p>
              {message}
              {path?.length ? ` (in ${path.join(" > ")})` : ""}
            </p>
          </li>
        );
      })}
    </ul>
  );
}
