// Asks the user for lines: on a terminal, in the pane, or from a pipe.
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { inPane, say, write } from "./terminal.ts";

export interface Prompt extends Disposable {
  /** Undefined after Ctrl-C or the end of input. */
  ask: () => Promise<string | undefined>;
  /** The same, with nothing printed. */
  nextLine: () => Promise<string | undefined>;
  /** Ctrl-C ends only this work. What the user types meanwhile is dropped. */
  waitFor: <Result>(work: (stop: AbortSignal) => Promise<Result>) => Promise<Result>;
  /** Whether any line has come. */
  hasHeard: () => boolean;
}

const hasKeyboard = (): boolean => isatty(0) && isatty(1);
export const isInteractive = (): boolean => hasKeyboard() || inPane();

/** The lines of a paste arrive within this time. */
const PASTE_MS = 30;
const FATAL_SIGNALS = ["SIGTERM", "SIGHUP"];

export function openPrompt(): Prompt {
  const terminal = hasKeyboard();
  const output = terminal ? process.stdout : undefined;
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 });
  const lines: string[] = [];
  let isOpen = true;
  let hasHeard = false;
  let work: AbortController | undefined;
  let wake = (): void => {};
  reader.on("line", (line) => {
    hasHeard = true;
    lines.push(line.trim());
    wake();
  });
  reader.on("close", () => {
    isOpen = false;
    work?.abort();
    wake();
  });
  reader.on("SIGINT", () => (work ? work.abort() : reader.close()));
  // After Ctrl-Z and fg, readline stays paused until it prompts again.
  reader.on("SIGCONT", () => reader.prompt(true));

  const dropUnfinishedLine = (): void => {
    if (isOpen && reader.line) reader.write(null, { ctrl: true, name: "u" });
  };
  const nextLine = async (): Promise<string | undefined> => {
    if (lines.length || !isOpen) return lines.shift();
    if (terminal) reader.prompt();
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
    if (terminal) {
      // The rest of a paste must not answer questions that the user has not seen.
      await Bun.sleep(PASTE_MS);
      lines.splice(1);
      dropUnfinishedLine();
    }
    return lines.shift();
  };
  const ask = (): Promise<string | undefined> => {
    // An unfinished line tells the pane that we wait.
    if (!terminal) write(inPane() ? "> " : ">\n");
    return nextLine();
  };
  // Dying at once would leave the work's process behind.
  const abortAndExit = (): void => {
    work?.abort();
    process.exit(1);
  };
  const waitFor: Prompt["waitFor"] = async (run) => {
    work = new AbortController();
    if (!isOpen) work.abort();
    for (const signal of FATAL_SIGNALS) process.once(signal, abortAndExit);
    const result = await run(work.signal);
    for (const signal of FATAL_SIGNALS) process.off(signal, abortAndExit);
    work = undefined;
    lines.splice(0);
    dropUnfinishedLine();
    return result;
  };
  return {
    ask,
    nextLine,
    waitFor,
    hasHeard: () => hasHeard,
    [Symbol.dispose]: () => reader.close(),
  };
}

export async function confirm(prompt: Prompt, question: string): Promise<boolean> {
  say(`${question} [y/N]`);
  return /^(?:y|yes|s|sim)$/i.test((await prompt.ask()) ?? "");
}
