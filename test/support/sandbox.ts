// A scratch HOME and a cleared environment, in which the hook and the CLI run as real processes.
import { Database } from "bun:sqlite";
import {
  appendFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promptLine, replyLine, toLines } from "./transcripts.ts";

export const ROOT = resolve(import.meta.dir, "../..");
export const HOOK = [process.execPath, join(ROOT, "hooks/log-english-notes.ts")];
export const CLI = join(ROOT, "bin/eng-stats");

/** Tests that need a program are skipped without it, except in CI. */
export const lacks = (program) => !process.env.CI && !Bun.which(program);

/** Where this system keeps its programs, without any folder that has an installed eng-stats. */
const SYSTEM_PATH = process.env.PATH.split(":")
  .filter((folder) => !existsSync(join(folder, "eng-stats")))
  .join(":");

const roots = [];

export function removeSandboxes() {
  for (const root of roots.splice(0)) rmSync(root, { recursive: true, force: true });
}

export function sandbox(homeName = "home") {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "english-notes-")));
  roots.push(root);
  const home = join(root, homeName);
  const project = join(root, "shop");
  for (const dir of [home, project, join(root, "bin")]) mkdirSync(dir);
  // The shebang must find the Bun that runs the tests.
  symlinkSync(process.execPath, join(root, "bin/bun"));
  const env = { HOME: home, PATH: `${root}/bin:${SYSTEM_PATH}`, TZ: "UTC", LANG: "C.UTF-8" };
  const path = (name) => resolve(home, name);

  const box = {
    root,
    home,
    project,
    env,
    path,
    db: path(".claude/english-notes.db"),

    spawn: (command, options = {}) =>
      Bun.spawn(command, {
        cwd: project,
        stdin: "pipe",
        stdout: "pipe",
        stderr: "pipe",
        ...options,
        env: { ...env, ...options.env },
      }),

    async run(command, { input = "", ...options } = {}) {
      const child = box.spawn(command, { stdin: new Blob([input]), ...options });
      const [out, err, code] = await Promise.all([
        child.stdout.text(),
        child.stderr.text(),
        child.exited,
      ]);
      // Bun 1.3.0 can miss another child's exit if a test calls spawnSync straight after this one's.
      await Bun.sleep(1);
      return { out, err, code };
    },

    /** Throws unless the hook is silent and exits 0. */
    async hook(payload, options = {}) {
      const result = await box.run(HOOK, {
        input: typeof payload === "string" ? payload : JSON.stringify(payload),
        ...options,
      });
      if (result.code || result.out || result.err)
        throw new Error(`the hook was not silent: ${JSON.stringify(result)}`);
    },

    attempt: (args, options) => box.run([CLI, ...args], options),

    async cli(args, options) {
      const { out, err, code } = await box.attempt(args, options);
      if (code !== 0) throw new Error(`eng-stats ${args.join(" ")} exited ${code}: ${err}${out}`);
      return out;
    },

    json: async (args, options) => JSON.parse(await box.cli([...args, "--json"], options)),

    /** A conversation with its own transcript. */
    session(id = crypto.randomUUID(), cwd = project) {
      const file = path(`.claude/projects/-shop/${id}.jsonl`);
      const base = { session_id: id, transcript_path: file, cwd };
      const add = (...lines) => {
        mkdirSync(dirname(file), { recursive: true });
        appendFileSync(file, toLines(lines.map((line) => ({ cwd, sessionId: id, ...line }))));
      };
      /** Appends a turn and returns its Stop payload. */
      const turn = (
        reply,
        {
          prompt = "Please check the tests",
          at = new Date(),
          flushed = true,
          model = "model-a",
          id = crypto.randomUUID(),
          ...fields
        } = {},
      ) => {
        add(
          promptLine(prompt, { id, at, ...fields }),
          ...(flushed ? [replyLine(reply, { at, model })] : []),
        );
        return { ...base, hook_event_name: "Stop", prompt_id: id, last_assistant_message: reply };
      };
      return { id, file, add, turn, end: { ...base, hook_event_name: "SessionEnd" } };
    },

    /** One whole turn through the hook. */
    say: (reply, { project: cwd, ...options } = {}) =>
      box.hook(box.session(undefined, cwd).turn(reply, options)),

    sql(query, ...values) {
      if (!existsSync(box.db)) return [];
      using db = new Database(box.db);
      db.run("pragma busy_timeout = 5000");
      return db.query(query).all(...values);
    },

    /**
     * Puts a `claude` first on PATH that only reports this version, so that no test starts a real
     * one.
     */
    installClient(version) {
      writeFileSync(join(root, "bin/claude"), `#!/bin/sh\necho "${version} (Claude Code)"\n`, {
        mode: 0o755,
      });
    },

    /** Replaces that `claude` with one that notes how it was called, and then runs this script. */
    installJudge(script) {
      const noting = 'printf "%s\\n" "$(pwd)" "$@" >> ~/judge-args; cat >> ~/judge-input';
      writeFileSync(join(root, "bin/claude"), `#!/bin/sh\n${noting}\n${script}\n`);
    },

    /** Runs the command that setup registered for an event, as Claude Code would. */
    registered(event, payload = {}, options = {}) {
      const { command } = JSON.parse(box.read(".claude/settings.json"))
        .hooks[event].at(-1)
        .hooks.at(-1);
      const input = JSON.stringify({ hook_event_name: event, cwd: project, ...payload });
      return box.run(["/bin/sh", "-c", command], { input, ...options });
    },

    copyOfProject(name = "copy") {
      const filter = (file) => !/\/(node_modules|\.git)$/.test(file);
      cpSync(ROOT, join(root, name), { recursive: true, verbatimSymlinks: true, filter });
      return join(root, name);
    },

    /** Every file and link under HOME, to show that nothing changed. */
    snapshot() {
      const names = [
        ...new Bun.Glob("**").scanSync({ cwd: home, dot: true, onlyFiles: false }),
      ].sort();
      return names
        .filter((name) => !name.startsWith(".bun"))
        .map((name) => {
          const stats = lstatSync(path(name));
          if (stats.isSymbolicLink()) return [name, readlinkSync(path(name))];
          return [name, stats.isFile() && readFileSync(path(name), "latin1")];
        });
    },

    notes: () => box.sql("select * from notes order by id"),
    wordsInRate: async () =>
      (await box.json(["progress"])).months.reduce((sum, { words }) => sum + words, 0),
    wrongs: () => box.notes().map(({ wrong }) => wrong),
    /** How each stored answer went, oldest first. */
    results: () => box.sql("select result from answers order by ts").map(({ result }) => result),
    /** What doctor says of one check. */
    finding: async (name) =>
      JSON.parse((await box.attempt(["doctor", "--json"])).out).find(({ check }) => check === name),
    /** Our own files that hold this text. */
    filesWith: (text) =>
      [...new Bun.Glob("**").scanSync(path(".claude"))].filter(
        (name) =>
          name.startsWith("english-notes.") && readFileSync(path(`.claude/${name}`)).includes(text),
      ),
    log: () => box.read(".claude/english-notes.log"),
    read: (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : ""),

    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
    },
  };
  box.installClient("2.1.358");
  return box;
}

let template = null;
const setUp = (box) => box.cli(["setup"]).then(() => box);

/**
 * A sandbox after `eng-stats setup`. Setup runs once, and its relative links work in every copy.
 */
export async function installed() {
  template ??= setUp(sandbox());
  const [box, from] = [sandbox(), await template];
  for (const name of [".claude", ".local"])
    cpSync(from.path(name), box.path(name), { recursive: true, verbatimSymlinks: true });
  return box;
}
