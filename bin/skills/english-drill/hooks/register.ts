// /drill: a pane in Claude Code that shows `eng-stats drill`, and sends it what the user types.
// Claude Code runs this file itself. It has no Bun, and can import only from this folder.
import type { Client, On, PaneEvent } from "./api.ts";
import { draw } from "./view.ts";

const NAME = "english-drill";
const ROWS = 14;
const REQUEST_MARK = "\u0005";
const USE_TERMINAL = "The drill cannot run here. In a terminal, run eng-stats drill";
/** As the contract writes it, at the end of a reply. */
const OUR_COMMENT = /(?:^|\n)<!-- english-notes\s*\n\[\{.*\}\]\s*\n-->\s*$/;

interface Drill {
  /** Its process. Undefined once that has ended. */
  token?: string;
  /** All its output. An unfinished last line is a prompt. */
  output: string;
  /** A pane is first drawn before it gets the keys. */
  hadKeys: boolean;
}

let drill: Drill | undefined;
let ownsCommand = false;
let hidesComment = false;

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    const commands = await $.command.list();
    ownsCommand = !commands.some(({ name, plugin }) => name === "drill" && plugin !== NAME);
    const description = "Practise English in a pane, while Claude works";
    if (ownsCommand) await $.command.register({ name: "drill", description, immediate: true });
    const config = (await $.env.get("CLAUDE_CONFIG_DIR")) || `${await $.env.get("HOME")}/.claude`;
    hidesComment = !(await $.fs.exists(`${config}/english-notes.show-payload`));
    return next(event);
  });
  on("command.run", { command: "drill" }, async ($, event, next) => {
    if (!ownsCommand) return next(event);
    await openDrill($);
    return {};
  });
  on("ui.render", { component: "Pane" }, ($, event, next) => {
    return event.requestId === NAME && drill ? render($, event, drill) : next(event);
  });
  on("ui.close", async ($, event, next) => {
    if (event.id === NAME) await stopDrill($);
    return next(event);
  });
  on("ui.render", { component: "AssistantMessage" }, (_, event, next) => {
    const text = hidesComment ? event.props.text.replace(OUR_COMMENT, "") : event.props.text;
    return next({ ...event, props: { ...event.props, text } });
  });
}

async function openDrill($: Client): Promise<void> {
  await stopDrill($);
  const opened: Drill = { output: "", hadKeys: false };
  drill = opened;
  try {
    const argv = [`${await $.env.get("HOME")}/.local/bin/eng-stats`, "drill"];
    opened.token = (await $.process.open({ argv, env: { ENGLISH_NOTES_PANE: "1" } })).token;
    void follow($, opened, opened.token);
  } catch {
    // An older client cannot hold a process.
    $.ui.toast(USE_TERMINAL);
    return;
  }
  await $.ui.open({
    id: NAME,
    title: "English drill",
    focus: true,
    closeOnEscape: true,
    rows: ROWS,
  });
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
    result = await $.model.complete({ ...JSON.parse(request), model: await $.session.model() });
  } catch (error) {
    result = { error: String(error) };
  }
  await $.process.send({ token, text: `${JSON.stringify(result)}\n` }).catch(() => {});
}

async function stopDrill($: Client): Promise<void> {
  const token = drill?.token;
  drill = undefined;
  if (token) await $.process.close({ token }).catch(() => {});
}

function render($: Client, event: PaneEvent, shown: Drill): unknown {
  const { isFocused, isPromptCovered, scroll } = event.props;
  // An open pane without the keys would send the next answer to Claude.
  if (!isFocused && (shown.hadKeys || isPromptCovered)) void $.ui.close({ id: NAME });
  shown.hadKeys ||= isFocused;
  return draw($.ui.resolve(event), {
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
