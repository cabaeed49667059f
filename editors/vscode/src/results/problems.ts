/** The daemon's diagnostics, each with the place in an output that reported it. */

import * as vscode from "vscode";
import { firstLineOf, openLink, type Place, placeOfLink, resultIdOf } from "../panel/uris";
import { clipped } from "../text";

const LINK_LENGTH = 30;

export interface Problem {
  uri: vscode.Uri;
  /** From 0. */
  line: number;
  message: string;
  reported: Place;
}

/** VS Code would open the related output over the source. A link can open it in the panel. */
export function linkToOutput(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  const [related] = diagnostic.relatedInformation ?? [];
  const id = related && resultIdOf(related.location.uri);
  if (related && id) {
    const { uri, range } = related.location;
    const target = openLink({ id, line: firstLineOf(uri) + range.start.line });
    diagnostic.code = { value: clipped(related.message, LINK_LENGTH), target };
    diagnostic.relatedInformation = undefined;
  }
  return diagnostic;
}

/** Of one file, or of all, in the order of their outputs. */
export function errorsIn(file?: vscode.Uri): Problem[] {
  const { getDiagnostics } = vscode.languages;
  const files = file ? [[file, getDiagnostics(file)] as const] : getDiagnostics();
  const problems = files.flatMap(([uri, diagnostics]) =>
    diagnostics.flatMap(({ source, severity, code, range, message }) => {
      const isOurs = source === "toolgist" && typeof code === "object";
      return isOurs && severity === vscode.DiagnosticSeverity.Error
        ? {
            uri,
            line: range.start.line,
            message: brief(message),
            reported: placeOfLink(code.target),
          }
        : [];
    }),
  );
  return problems.sort((a, b) => (a.reported.line ?? 0) - (b.reported.line ?? 0));
}

/** Without the file that starts a test's name, which would push the failure out of view. */
function brief(message: string): string {
  return message.replace(/^\S+\.\w+::/, "");
}
