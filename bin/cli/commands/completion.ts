import { loadRules, NOVEL } from "../../../hooks/lib/english/rules.ts";
import { type Arguments, UsageError } from "../arguments/parse.ts";
import { SHELLS } from "../formats/completion.ts";
import { print } from "../terminal/output.ts";

export function run({ args: [shell = ""] }: Arguments): void {
  const write = Object.entries(SHELLS).find(([name]) => name === shell)?.[1];
  if (!write) throw new UsageError(`completion takes ${Object.keys(SHELLS).join(", ")}, not "${shell}"`);
  print(write([...loadRules().keys(), NOVEL]));
}
