// A small stand-in for Claude Code's API for mods. Its processes and files are real.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./sandbox.ts";

const textOf = (node) =>
  typeof node === "string" ? node : [node.children ?? []].flat().map(textOf).join("");
const flatten = (node) => [
  node,
  ...(Array.isArray(node.children) ? node.children.flatMap(flatten) : []),
];

function processesOf(box, children, sent) {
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
      const { value } = await children[token].reader.read();
      return value === undefined ? { exit: {} } : { text: value };
    },
    async close({ token }) {
      children[token].child.kill();
      await children[token].child.exited;
    },
  };
}

/** Loads the mod, and starts a session. With `holdsProcesses` false, it is an older client. */
export async function startClient(box, { commands = [], holdsProcesses = true } = {}) {
  const hooks = [];
  const children = [];
  const toasts = [];
  const sent = [];
  const requests = [];
  let pane = null;
  const emit = (name, event) => {
    const matches = ({ only }) =>
      Object.entries(only).every(([key, value]) => event[key] === value);
    const found = hooks.find((hook) => hook.name === name && matches(hook));
    const next = (passedOn) => ({ passedOn });
    return found.run($, event, next);
  };
  const maker = (type) => (props) => ({ type, ...props });
  const $ = {
    command: { list: async () => commands, register: async (command) => commands.push(command) },
    env: { get: async (name) => box.env[name] },
    fs: { exists: async (path) => existsSync(path) },
    model: { complete: async (request) => requests.push(request) && { text: "yes" } },
    session: { model: async () => "its-model" },
    process: holdsProcesses ? processesOf(box, children, sent) : {},
    ui: {
      async open(opened) {
        pane = opened;
      },
      async close({ id }) {
        pane = null;
        await emit("ui.close", { id });
      },
      invalidate() {},
      toast: (text) => toasts.push(text),
      resolve: () => ({ Box: maker("Box"), Text: maker("Text"), Input: maker("Input") }),
    },
  };
  // The mod keeps its state in its module, so each client loads its own.
  const { register } = await import(
    `${join(ROOT, "bin/skills/english-drill/hooks/register.ts")}?${crypto.randomUUID()}`
  );
  register((name, ...rest) => hooks.push({ name, run: rest.pop(), only: rest[0] ?? {} }));
  await emit("session.start", {});

  const draw = (isFocused = true) =>
    flatten(
      emit("ui.render", {
        component: "Pane",
        requestId: pane.id,
        props: { isFocused, scroll: { bodyRows: 6 } },
      }),
    );
  const screen = () =>
    draw()
      .filter(({ type, children }) => type === "Text" && Array.isArray(children))
      .map(textOf)
      .join("\n");
  const field = () => draw().find(({ type }) => type === "Input");
  async function until(isDone) {
    for (let tries = 0; !(await isDone()); tries++) {
      if (tries > 2000) throw new Error(`the pane stayed at:\n${screen()}`);
      await Bun.sleep(10);
    }
  }
  return {
    commands,
    children,
    toasts,
    requests,
    emit,
    draw,
    screen,
    field,
    until,
    isOpen: () => pane !== null,
    run: (command) => emit("command.run", { command }),
    escape: () => $.ui.close(pane),
    /** Submits a line as soon as the drill takes one, and waits for a text. */
    async type(line, then) {
      const before = sent.length;
      await until(() => {
        field().onSubmit(line);
        return sent.length > before;
      });
      await until(() => screen().includes(then));
    },
  };
}
