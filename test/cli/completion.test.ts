import { afterAll, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { CLI, lacks, sandbox } from "../support/sandbox.ts";
import { closeTerminals, openTerminal } from "../support/terminal.ts";

afterAll(closeTerminals);

for (const [shell, flags, load] of [
  ["bash", "--norc", 'eval "$(eng-stats completion bash)"'],
  ["zsh", "-f", 'autoload -U compinit && compinit -u; eval "$(eng-stats completion zsh)"'],
  ["fish", "--no-config", "eng-stats completion fish | source"],
]) {
  test.skipIf(lacks(shell) || lacks("tmux"))(`Tab completes in ${shell}`, async () => {
    const box = sandbox();
    symlinkSync(CLI, `${box.root}/bin/eng-stats`);
    box.write(".claude/english-rules.local.md", "- feira-word: feira → market\n");
    box.write("laptop.jsonl", "");
    const terminal = openTerminal(box, flags, {
      program: Bun.which(shell),
      columns: 120,
      env: "cd;",
    });
    terminal.keys(`${load}; echo lo''aded`, "Enter");
    await terminal.waitFor("loaded");
    for (const [typed, completed] of [
      ["by-m", "by-month"],
      ["explain present-p", "explain present-perfect"],
      ["drill --ru", "drill --rule"],
      ["recent --rule feir", "recent --rule feira-word"],
      ["export --format an", "export --format anki"],
      ["import lap", "import laptop.jsonl"],
    ]) {
      terminal.keys("C-u", `eng-stats ${typed}`, "Tab");
      await terminal.waitFor(`eng-stats ${completed}`);
    }
  });
}
