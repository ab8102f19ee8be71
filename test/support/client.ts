// A small stand-in for Claude Code's API for mods. Its processes and files are real.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./sandbox.ts";

const textOf = (node) =>
  typeof node === "string" ? node : [node.children ?? []].flat().map(textOf).join("");
const flatten = (node) => [
  node,
  ...(Array.isArray(node.children) ? node.children.flatMap(flatten) : []),
];

function processesOf(box, { children, sent, runs }) {
  return {
    async open({ argv, env }) {
      const child = box.spawn(argv, { env });
      children.push({
        child,
        reader: child.stdout.pipeThrough(new TextDecoderStream()).getReader(),
      });
      return { token: String(children.length - 1) };
    },
    async send({ token, text }) {
      sent.push(text);
      children[token].child.stdin.write(text);
      await children[token].child.stdin.flush();
    },
    async read({ token }) {
      const { child, reader } = children[token];
      const text =
        (await reader.read()).value ??
        (child.stderr.locked ? "" : await child.stderr.text().catch(() => ""));
      return text ? { text } : { exit: {} };
    },
    async close({ token }) {
      children[token].child.kill();
      await children[token].child.exited;
    },
    run(argv, options) {
      runs.push(box.run(argv, options).then(({ out }) => ({ stdout: out })));
      return runs.at(-1);
    },
  };
}

/**
 * Loads the mod, and starts a session. With `holdsProcesses` false, it is an older client. With a
 * `pane`, the mod is being loaded again.
 */
export async function startClient(box, options = {}) {
  const { commands = [], holdsProcesses = true, isPlaced = true, isShown = true } = options;
  const hooks = [];
  const seen = {
    children: [],
    sent: [],
    runs: [],
    requests: [],
    opens: [],
    focuses: [],
    timers: [],
  };
  let { pane = null } = options;
  const emit = (name, event) => {
    const matches = ({ only }) =>
      Object.entries(only).every(([key, value]) => event[key] === value);
    const found = hooks.find((hook) => hook.name === name && matches(hook));
    return found.run($, event, (passedOn) => ({ passedOn }));
  };
  const maker = (type) => (props) => ({ type, ...props });
  const $ = {
    clock: { after: (ms, run) => seen.timers.push({ ms, run }) },
    command: { list: async () => commands, register: async (command) => commands.push(command) },
    env: { get: async (name) => box.env[name] },
    fs: { exists: async (path) => existsSync(path) },
    model: {
      async complete(request) {
        if (options.modelFails) throw new Error("refused");
        seen.requests.push(request);
        return { text: "yes" };
      },
    },
    session: { model: async () => "its-model", root: async () => options.root ?? box.project },
    process: holdsProcesses ? processesOf(box, seen) : {},
    ui: {
      async open(opened) {
        pane = opened;
        seen.opens.push(opened);
        return { isPlaced };
      },
      async close() {
        pane = null;
      },
      focus: async (element) => seen.focuses.push(element),
      panes: async () => (pane ? [{ id: pane.id, isShown }] : []),
      invalidate() {},
      resolve: () => ({ Box: maker("Box"), Text: maker("Text"), Input: maker("Input") }),
    },
  };
  // The mod keeps its state in its modules, so each client loads a copy of its own.
  const copy = join(box.root, crypto.randomUUID());
  cpSync(join(ROOT, "bin/skills/english-drill/hooks"), copy, { recursive: true });
  const { register } = await import(join(copy, "register.ts"));
  register((name, ...rest) => hooks.push({ name, run: rest.pop(), only: rest[0] ?? {} }));
  await emit("session.start", {});

  const draw = (props = {}) => {
    const all = { isFocused: true, scroll: { bodyRows: 6 }, ...props };
    return flatten(emit("ui.render", { component: "Pane", requestId: pane.id, props: all }));
  };
  const textIn = (nodes) =>
    nodes
      .filter(({ type, children }) => type === "Text" && Array.isArray(children))
      .map(textOf)
      .join("\n");
  const screen = () => textIn(draw());
  const field = () => draw().find(({ type }) => type === "Input");
  async function until(isDone) {
    for (let tries = 0; !(await isDone()); tries++) {
      if (tries > 2000) throw new Error(`the pane stayed at:\n${screen()}`);
      await Bun.sleep(10);
    }
  }
  const drawLine = (props = {}) =>
    flatten(emit("ui.render", { component: "AbovePrompt", props: { bodyColumns: 155, ...props } }));
  return {
    ...seen,
    commands,
    emit,
    draw,
    screen,
    field,
    until,
    drawLine,
    /** The lines that a small pane keeps whatever else gives way. */
    pinned: () =>
      textIn(
        draw()[0]
          .children.filter(({ flexShrink }) => flexShrink === 0)
          .flatMap(flatten),
      ),
    /** What is above the prompt, once the mod has what it asked for. */
    async line(props) {
      drawLine(props);
      await Bun.sleep(5);
      await Promise.all(seen.runs);
      await Bun.sleep(1);
      return textIn(drawLine(props));
    },
    isOpen: () => pane !== null,
    run: (command, args = "") => emit("command.run", { command, args }),
    escape() {
      const { id } = pane;
      pane = null;
      return emit("ui.close", { id });
    },
    /** Submits a line as soon as the drill takes one, and waits for a text. */
    async type(line, then) {
      const before = seen.sent.length;
      await until(() => {
        field().onSubmit(line);
        return seen.sent.length > before;
      });
      await until(() => screen().includes(then));
    },
  };
}
