// The mod: /drill in a pane, and one line above the prompt. eng-stats decides what both show.
// Claude Code runs this file itself. It has no Bun, and can import only from this folder.
import type { On } from "./api.ts";
import { clearAnswer, endTurn, renderLine, startTurn } from "./line.ts";
import {
  isPaneOpen,
  isPaneShown,
  openDrill,
  PANE,
  refillPane,
  renderPane,
  stopDrill,
} from "./pane.ts";

const COMMAND = {
  name: "drill",
  description: "Practise English in a pane, while Claude works",
  argumentHint: "[a number or a rule]",
  immediate: true,
};
/** As the contract writes it, at the end of a reply. */
const OUR_COMMENT = /(?:^|\n\n?)<!-- english-notes\s*\n\[\{.*\}\]\s*\n-->\s*$/;

let ownsCommand = false;
let hidesComment = false;

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    const commands = await $.command.list();
    ownsCommand = !commands.some(({ name, plugin }) => name === COMMAND.name && plugin !== PANE);
    if (ownsCommand) await $.command.register(COMMAND);
    const config = (await $.env.get("CLAUDE_CONFIG_DIR")) || `${await $.env.get("HOME")}/.claude`;
    hidesComment = !(await $.fs.exists(`${config}/english-notes.show-payload`));
    await refillPane($);
    return next(event);
  });
  on("ui.render", { component: "AssistantMessage" }, (_, event, next) => {
    const text = hidesComment ? event.props.text.replace(OUR_COMMENT, "") : event.props.text;
    return next({ ...event, props: { ...event.props, text } });
  });

  on("command.run", { command: "drill" }, ($, event, next) => {
    return ownsCommand ? openDrill($, event.args ?? "") : next(event);
  });
  on("ui.render", { component: "Pane" }, ($, event, next) => renderPane($, event) ?? next(event));
  on("ui.close", async ($, event, next) => {
    if (event.id === PANE) await stopDrill($);
    return next(event);
  });
  // While the pane is open, a key that reaches the prompt was meant for the drill.
  on("prompt.edit", async ($, event, next) => {
    return isPaneOpen() && (await isPaneShown($)) ? { text: "", cursor: 0 } : next(event);
  });

  on("turn.start", ($, event, next) => {
    if (!event.agentId) startTurn($);
    return next(event);
  });
  on("turn.complete", ($, event, next) => {
    if (!event.agentId) endTurn($);
    return next(event);
  });
  on("prompt.submit", ($, event, next) => {
    if (event.origin.kind === "composer" && !event.turnId) clearAnswer($);
    return next(event);
  });
  on("ui.render", { component: "AbovePrompt" }, ($, event, next) => {
    const isHidden = isPaneOpen() || event.props.hasSurvey || event.props.isCollapsed;
    return (!isHidden && renderLine($, event)) || next(event);
  });
}
