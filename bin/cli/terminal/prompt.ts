// Asks the user for lines, on a terminal or from a pipe.
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { print } from "./output.ts";
import { onTerminal } from "./style.ts";

export interface Prompt extends Disposable {
  /** Undefined after Ctrl-C or the end of input. */
  ask: (question: string) => Promise<string | undefined>;
  /** Makes this line the answer to the next question. */
  putBack: (line: string) => void;
}

export const isInteractive = (): boolean => onTerminal() && isatty(0);

export function openPrompt(): Prompt {
  const terminal = isInteractive();
  const output = terminal ? process.stdout : undefined;
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  const waiting: string[] = [];
  let isOpen = true;
  reader.on("SIGINT", () => reader.close());
  // After Ctrl-Z and fg, readline stays paused until it prompts again.
  reader.on("SIGCONT", () => reader.prompt(true));
  reader.on("close", () => {
    isOpen = false;
  });
  const ask = async (question: string): Promise<string | undefined> => {
    if (!terminal) print(question.trimEnd());
    else if (isOpen && !waiting.length) {
      reader.setPrompt(question);
      reader.prompt();
    }
    return waiting.pop() ?? (await lines.next()).value?.trim();
  };
  return { ask, putBack: (line) => waiting.push(line), [Symbol.dispose]: () => reader.close() };
}

export const isYes = (answer = ""): boolean => /^y(es)?$/i.test(answer);
