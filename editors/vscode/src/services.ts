import type { Daemon } from "./daemon/daemon";
import type { InlineSummary } from "./inline/summary";
import type { Panel } from "./panel/panel";
import type { UntitledMatches } from "./panel/untitled";
import type { Calls } from "./results/calls";
import type { Results } from "./results/results";

/** The extension's state, made once on activation. */
export interface Services {
  daemon: Daemon;
  results: Results;
  calls: Calls;
  inline: InlineSummary;
  panel: Panel;
  untitled: UntitledMatches;
}
