import { expect } from "bun:test";
import { CLI } from "./sandbox.ts";

const servers = [];

export function closeTerminals() {
  for (const tmux of servers.splice(0)) tmux("kill-server");
}

/**
 * Runs eng-stats, or another program, in a real terminal. The word "exit" and the exit code follow
 * its output.
 */
export function openTerminal(box, args, { columns = 80, rows = 60, env = "", program = CLI } = {}) {
  const socket = `english-notes-${crypto.randomUUID()}`;
  const tmux = (...words) =>
    Bun.spawnSync([Bun.which("tmux"), "-u", "-f", "/dev/null", "-L", socket, ...words], {
      env: box.env,
    }).stdout.toString();
  servers.push(tmux);
  tmux(
    "new-session",
    "-d",
    "-x",
    `${columns}`,
    "-y",
    `${rows}`,
    "sh",
    "-c",
    `${env} "$0" ${args}; echo "exit $?"; sleep 60`,
    program,
  );
  // -J rejoins lines that the terminal had to wrap, so an overlong one shows.
  const screen = (...flags) => tmux("capture-pane", "-p", "-J", ...flags);
  async function waitFor(text) {
    for (let tries = 0; tries < 400 && !screen().includes(text); tries++) await Bun.sleep(25);
    expect(screen()).toContain(text);
  }
  return { screen, waitFor, keys: (...keys) => tmux("send-keys", ...keys) };
}
