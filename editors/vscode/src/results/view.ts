/** The results view: each call with its headline, and under it the rest of its summary. */

import * as vscode from "vscode";
import { coalesced } from "../coalesced";
import type { ResultEntry } from "../protocol";
import type { Calls } from "./calls";
import { caption, details, outcomeLabel, sourceLabel } from "./labels";
import type { Results } from "./results";

export const VIEW_ID = "toolgist.results";

interface Line {
  id: string;
  index: number;
  text: string;
}

/** A result's id, or a line under that result. */
type Node = string | Line;

const REDRAW_MS = 300;

const ICONS: Record<string, [icon: string, colour?: string]> = {
  running: ["loading~spin"],
  ok: ["pass", "testing.iconPassed"],
  failed: ["error", "testing.iconFailed"],
  timed_out: ["watch", "testing.iconFailed"],
  cancelled: ["circle-slash"],
  denied: ["shield", "testing.iconQueued"],
  interrupted: ["debug-disconnect", "testing.iconQueued"],
};

export function resultsView(results: Results, calls: Calls): vscode.Disposable {
  const changed = new vscode.EventEmitter<Node | undefined>();
  const clicks = new ClickCommands();
  /**
   * The rows, or `undefined` for the list, whose change VS Code has not read yet. It queues every
   * announcement, so on a busy machine more of them would freeze the view.
   */
  const unread = new Set<Node | undefined>();

  let newest: string | undefined;

  /** The list holds on to a row that was clicked, so new rows would come in above the view. */
  const revealNewest = coalesced(REDRAW_MS, async () => {
    const id = results.entries[0]?.id;
    if (id !== undefined && id !== newest && view.visible && !unread.has(undefined)) {
      newest = id;
      await view.reveal(id, { select: false }).then(undefined, () => (newest = undefined));
    }
  });

  function announce(id?: string): void {
    if (!unread.has(id)) {
      unread.add(id);
      changed.fire(id);
    }
  }

  function getChildren(node?: Node): Node[] {
    if (node === undefined) {
      unread.clear();
      const ids = results.entries.map(({ id }) => id);
      clicks.keep(ids);
      revealNewest();
      return ids;
    }
    unread.delete(node);
    const entry = typeof node === "string" ? results.get(node) : undefined;
    return entry ? linesOf(entry).map((text, index) => ({ id: entry.id, index, text })) : [];
  }

  function getTreeItem(node: Node): vscode.TreeItem {
    const isRow = typeof node === "string";
    const item = isRow ? rowItem(results.get(node), calls) : new vscode.TreeItem(node.text);
    item.id = isRow ? node : `${node.id}:${node.index}`;
    item.command = clicks.of(isRow ? node : node.id);
    return item;
  }

  const getParent = (node: Node) => (typeof node === "string" ? undefined : node.id);
  const view = vscode.window.createTreeView<Node>(VIEW_ID, {
    showCollapseAll: true,
    treeDataProvider: { onDidChangeTreeData: changed.event, getChildren, getParent, getTreeItem },
  });
  return vscode.Disposable.from(
    view,
    results.onDidChange(coalesced(REDRAW_MS, announce)),
    results.onDidAdvance(
      coalesced(REDRAW_MS, () => results.running.forEach(({ id }) => announce(id))),
    ),
    { dispose: () => clicks.keep([]) },
  );
}

/**
 * A command for each row. VS Code forgets the arguments of a row's command when it redraws the
 * row, so a click on a row that keeps changing would often fail.
 */
class ClickCommands {
  private readonly registered = new Map<string, vscode.Disposable>();

  of(id: string): vscode.Command {
    const command = `_toolgist.open.${id}`;
    if (!this.registered.has(id)) {
      const open = () => vscode.commands.executeCommand("toolgist.openOutput", id);
      this.registered.set(id, vscode.commands.registerCommand(command, open));
    }
    return { command, title: "Open Full Output" };
  }

  keep(ids: string[]): void {
    for (const [id, registration] of this.registered) {
      if (!ids.includes(id)) {
        registration.dispose();
        this.registered.delete(id);
      }
    }
  }
}

function linesOf(entry: ResultEntry): string[] {
  return entry.status === "running" ? entry.tail.split("\n").filter(Boolean) : details(entry);
}

function rowItem(entry: ResultEntry | undefined, calls: Calls): vscode.TreeItem {
  if (!entry) {
    return new vscode.TreeItem(""); // It has just left the list, which is about to be redrawn.
  }
  const [icon, colour] = ICONS[entry.status] ?? ["circle-outline"];
  const started = new Date(entry.startedAt).toLocaleString(vscode.env.language);
  return Object.assign(new vscode.TreeItem(caption(entry)), {
    description: [outcomeLabel(entry), sourceLabel(entry)].filter(Boolean).join(" · "),
    tooltip: `${entry.call}\n${entry.inline}\n\n${started} · ${entry.id}`,
    iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    contextValue: calls.kindOf(entry),
  });
}
