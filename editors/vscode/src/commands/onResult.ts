/** The commands that act on a result that exists. */

import * as vscode from "vscode";
import { type Place, resultIdOf } from "../panel/uris";
import { caption } from "../results/labels";
import type { Services } from "../services";
import { inert } from "../text";
import { start } from "./start";

/** What a button or a link passes: a row's id, a place, a document, or the inline summary. */
export type Target = string | Place | vscode.Uri | vscode.CommentThread | undefined;

const DOUBLE_CLICK_MS = 1000;
let lastRerun: { call: string; at: number } | undefined;

/** From the palette, the newest. */
export async function openOutput(services: Services, target: Target): Promise<void> {
  const isPlace = typeof target === "object" && "id" in target && !("comments" in target);
  await services.panel.open(isPlace ? target : { id: idOrNewest(services, target) });
}

/** From the palette, the result in the active editor, else the newest. */
export async function showModelView(services: Services, target: Target): Promise<void> {
  const id = idOrNewest(services, target ?? vscode.window.activeTextEditor?.document.uri);
  await services.panel.openModelView(id);
}

export async function rerun(services: Services, target: Target): Promise<void> {
  const clickedAt = Date.now();
  const { history } = services.calls;
  const id = idOf(services, target);
  const call = id
    ? history.get((await services.daemon.request("getResult", { id })).toolCallId)
    : [...history.values()].at(-1);
  if (!call) {
    throw new Error("There is no command or search to re-run.");
  }
  const spelled = JSON.stringify(call);
  if (lastRerun?.call === spelled && clickedAt - lastRerun.at < DOUBLE_CLICK_MS) {
    return;
  }
  lastRerun = { call: spelled, at: clickedAt };
  if (services.calls.isRunning(call)) {
    void vscode.window.showInformationMessage("It is still running.");
  } else {
    await start(services, call);
  }
}

export async function cancel(services: Services, target: Target): Promise<void> {
  const id = idOf(services, target);
  const running = services.results.running.filter((entry) => !id || entry.id === id);
  const own = running.filter((entry) => entry.own);
  if (running.length === 0) {
    throw new Error("Nothing is running.");
  }
  const items = own.map((entry) => ({ label: inert(caption(entry)), entry }));
  const chosen =
    items.length > 1
      ? (await vscode.window.showQuickPick(items, { title: "Toolgist: Cancel" }))?.entry
      : (own[0] ?? running[0]);
  if (chosen) {
    await services.calls.cancel(chosen);
  }
}

function idOrNewest(services: Services, target: Target): string {
  const id = idOf(services, target) ?? services.results.entries[0]?.id;
  if (id === undefined) {
    throw new Error("There are no results yet.");
  }
  return id;
}

function idOf({ inline }: Services, target: Target): string | undefined {
  if (target instanceof vscode.Uri) {
    return resultIdOf(target);
  }
  if (typeof target !== "object") {
    return target;
  }
  return "comments" in target ? inline.idOf(target) : target.id;
}
