// The line above the prompt: a sentence to fix while Claude works, and then its answer.
import type { Client, LineEvent } from "./api.ts";
import { drillCommand, IN_PANE } from "./pane.ts";
import { drawText } from "./view.ts";

const AFTER_MS = 3000;

/** It is due from the time that Claude has worked long enough, until the line is asked for. */
type Turn = { isDue: boolean };

let running: Turn | undefined;
let line: { question: string; answer: string; turn: Turn } | undefined;

export function startTurn($: Client): void {
  const turn = { isDue: false };
  running = turn;
  $.clock.after(AFTER_MS, () => {
    turn.isDue = true;
    $.ui.invalidate("ui.render");
  });
}

export function endTurn($: Client): void {
  running = undefined;
  $.ui.invalidate("ui.render");
}

export function clearAnswer($: Client): void {
  if (!running) line = undefined;
  $.ui.invalidate("ui.render");
}

/** The line is asked for only here, where it can be drawn. So none is counted and never shown. */
export function renderLine($: Client, event: LineEvent): unknown {
  if (running?.isDue && !line) {
    running.isDue = false;
    // If anything fails, there is no line.
    askForLine($, running, event.props.bodyColumns).catch(() => {});
  }
  if (!line) return undefined;
  const text = line.turn === running ? line.question : line.answer;
  return drawText($.ui.resolve(event), text, 1, { dimColor: true });
}

async function askForLine($: Client, turn: Turn, width: number): Promise<void> {
  const argv = await drillCommand($, `--line ${width}`);
  const { stdout } = await $.process.run(argv, { cwd: await $.session.root(), env: IN_PANE });
  const [question, answer] = stdout.split("\n");
  if (question && answer) line = { question, answer, turn };
  $.ui.invalidate("ui.render");
}
