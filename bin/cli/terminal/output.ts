// All output goes through here.
import { writeSync } from "node:fs";
import { codeOf } from "../../../hooks/lib/errors.ts";
import { onTerminal, plain, terminalWidth } from "./style.ts";
import { wrap } from "./wrap.ts";

/** Returns false once the reader has gone, as after `| head`. console.log would hide a full disk. */
export function write(text: string, fd = 1): boolean {
  let rest = Buffer.from(text);
  while (rest.length) {
    try {
      rest = rest.subarray(writeSync(fd, rest));
    } catch (error) {
      if (codeOf(error) === "EPIPE") return false;
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
  return true;
}

export const print = (text = ""): void => void write(`${text}\n`);
export const warn = (message: string): void => void write(`eng-stats: ${plain(message)}\n`, 2);

/** The lines of some prose, wrapped on a terminal. The lead starts the first line and indents the others. */
export function layOut(text: string, lead = ""): string[] {
  const indent = " ".repeat(Bun.stringWidth(lead));
  const lines = onTerminal() ? wrap(text, terminalWidth() - indent.length) : [text];
  return lines.map((line, at) => (at ? indent : lead) + line);
}

export const say = (text: string, lead = ""): void => print(layOut(text, lead).join("\n"));
