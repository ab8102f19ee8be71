// The pane: it shows `eng-stats drill`, and sends it what the user types.
import type { Client, PaneEvent } from "./api.ts";
import { drawPane, FIELD } from "./view.ts";

export const PANE = "english-drill";
const ROWS = 14;
const OPENING = { id: PANE, title: "English drill", focus: true, closeOnEscape: true, rows: ROWS };
const NO_PANE = {
  text: "The drill cannot run here. In a terminal, run eng-stats drill",
  isTextDisplayOnly: true,
};
const REQUEST_MARK = "\u0005";

export const IN_PANE = { ENGLISH_NOTES_PANE: "1" };

export async function drillCommand($: Client, args: string): Promise<string[]> {
  const words = args.match(/\S+/g) ?? [];
  return [`${await $.env.get("HOME")}/.local/bin/eng-stats`, "drill", ...words];
}

interface Drill {
  /** Its process. Undefined once that has ended. */
  token?: string;
  /** All its output. An unfinished last line is a prompt. */
  output: string;
  /** A pane is first drawn before it gets the keys. */
  hadKeys: boolean;
}

let drill: Drill | undefined;

export const isPaneOpen = (): boolean => drill !== undefined;

/** It may be a tab behind another mod's pane. */
export async function isPaneShown($: Client): Promise<boolean> {
  return (await $.ui.panes()).some(({ id, isShown }) => id === PANE && isShown);
}

/** Returns the command's result. */
export async function openDrill($: Client, args: string): Promise<object> {
  await stopDrill($);
  const opened: Drill = { output: "", hadKeys: false };
  drill = opened;
  try {
    const { token } = await $.process.open({ argv: await drillCommand($, args), env: IN_PANE });
    opened.token = token;
    void follow($, opened, token);
    if ((await $.ui.open(OPENING))?.isPlaced !== false) return {};
  } catch {
    // An older client cannot hold a process.
  }
  await closePane($);
  return NO_PANE;
}

/** A change to the mod's files loads them again. That ends the drill, but leaves its pane. */
export async function refillPane($: Client): Promise<void> {
  if (!(await $.ui.panes()).some(({ id }) => id === PANE)) return;
  await openDrill($, "");
  $.ui.focus({ requestId: PANE, key: FIELD }).catch(() => {});
}

/** Our own hook does not hear this close. */
async function closePane($: Client): Promise<void> {
  await stopDrill($);
  await $.ui.close({ id: PANE });
}

async function follow($: Client, running: Drill, token: string): Promise<void> {
  while (running.token) {
    // Reading fails once the pane has closed the process.
    const { text } = await $.process.read({ token }).catch(() => ({ text: undefined }));
    if (text === undefined) running.token = undefined;
    else running.output += text;
    $.ui.invalidate("ui.render");
    await carryRequest($, running, token);
  }
}

/** Passes the drill's request to the conversation's own model, and the result back. */
async function carryRequest($: Client, running: Drill, token: string): Promise<void> {
  const [before = "", request] = running.output.split(REQUEST_MARK);
  if (!request?.endsWith("\n")) return;
  running.output = before;
  let result: unknown;
  try {
    const { system, prompt, effort, timeoutMs } = JSON.parse(request);
    const model = await $.session.model();
    result = await $.model.complete({ model, system, prompt, effort, timeoutMs });
  } catch (error) {
    result = { error: String(error) };
  }
  await $.process.send({ token, text: `${JSON.stringify(result)}\n` }).catch(() => {});
}

export async function stopDrill($: Client): Promise<void> {
  const token = drill?.token;
  drill = undefined;
  $.ui.invalidate("ui.render");
  if (token) await $.process.close({ token }).catch(() => {});
}

export function renderPane($: Client, event: PaneEvent): unknown {
  const shown = drill;
  if (event.requestId !== PANE || !shown) return undefined;
  const { isFocused, isPromptCovered, scroll } = event.props;
  // A permission prompt needs the keys. After a resize or Ctrl-O, the pane takes them back.
  if (!isFocused && isPromptCovered) void closePane($);
  else if (!isFocused && shown.hadKeys) void $.ui.open(OPENING);
  shown.hadKeys = isFocused;
  return drawPane($.ui.resolve(event), {
    lines: shown.output.split("\n").slice(0, -1),
    hasEnded: !shown.token,
    rows: Math.min(ROWS, scroll.bodyRows),
    onSubmit: (text) => submit($, shown, text),
  });
}

function submit($: Client, shown: Drill, text: string): void {
  const isWaiting = shown.output.endsWith("\n> ");
  if (!shown.token || !isWaiting) return;
  // The rest of a paste must not answer questions that the user has not seen.
  const [first = ""] = text.trim().split(/[\r\n]/);
  const line = `${first.replace(/\p{Cc}/gu, " ")}\n`;
  shown.output += line;
  $.process.send({ token: shown.token, text: line }).catch(() => {});
  $.ui.invalidate("ui.render");
}
