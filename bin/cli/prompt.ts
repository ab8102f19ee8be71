// Asks the user for lines, on a terminal or from a pipe.
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { onTerminal, print } from "./terminal.ts";

export interface Prompt extends Disposable {
  /** Undefined after Ctrl-C or the end of input. */
  ask: (question: string) => Promise<string | undefined>;
  /** Whether any line has come. */
  hasHeard: () => boolean;
}

export const isInteractive = (): boolean => onTerminal() && isatty(0);

/** The lines of a paste arrive within this time. */
const PASTE_MS = 30;

export function openPrompt(): Prompt {
  const terminal = isInteractive();
  const output = terminal ? process.stdout : undefined;
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 });
  const lines: string[] = [];
  let isOpen = true;
  let hasHeard = false;
  let wake = (): void => {};
  reader.on("line", (line) => {
    hasHeard = true;
    lines.push(line.trim());
    wake();
  });
  reader.on("close", () => {
    isOpen = false;
    wake();
  });
  reader.on("SIGINT", () => reader.close());
  // After Ctrl-Z and fg, readline stays paused until it prompts again.
  reader.on("SIGCONT", () => reader.prompt(true));

  const ask = async (question: string): Promise<string | undefined> => {
    if (!terminal) print(question.trimEnd());
    if (lines.length || !isOpen) return lines.shift();
    reader.setPrompt(question);
    if (terminal) reader.prompt();
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
    if (terminal) {
      // The rest of a paste must not answer questions that the user has not seen.
      await Bun.sleep(PASTE_MS);
      lines.splice(1);
      if (isOpen && reader.line) reader.write(null, { ctrl: true, name: "u" });
    }
    return lines.shift();
  };
  return { ask, hasHeard: () => hasHeard, [Symbol.dispose]: () => reader.close() };
}

export const isYes = (answer = ""): boolean => /^(?:y|yes|s|sim)$/i.test(answer);
