// Keeps the layout that docs/architecture.md describes.

import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lacks, ROOT } from "../support/sandbox.ts";

const files = [...new Bun.Glob("{hooks,bin}/**/*.ts").scanSync(ROOT)];
const read = (file) => readFileSync(join(ROOT, file), "utf8");
const importsOf = (file) =>
  [...read(file).matchAll(/(?:from |import\()"([.#][^"]+\.ts)"/g)].map(([, path]) =>
    path.startsWith("#") ? path.replace("#", "hooks/") : join(dirname(file), path),
  );

// Highest first. A file may import from its own layer and from those below it.
const LAYERS = [
  /^bin\/cli\/main\.ts/,
  /^bin\/cli\/commands\//,
  /^bin\//,
  /^hooks\/[\w-]+\.ts/,
  /^hooks\/lib\/(capture|gate|guide|pauses)\.ts/,
  /^hooks\/lib\/(store|claude)\//,
  /^hooks\/lib\/english\//,
  /^hooks\/lib\/[\w-]+\.ts/,
];
const layerOf = (file) => LAYERS.findIndex((pattern) => pattern.test(file));

test("imports go down the layers, and never in a circle", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  const edges = files.flatMap((from) => importsOf(from).map((to) => [from, to]));
  expect(edges.filter(([from, to]) => layerOf(to) < layerOf(from))).toEqual([]);

  const done = new Set();
  const visit = (file, trail) => {
    expect(trail, `${file} imports itself`).not.toContain(file);
    if (!done.has(file)) for (const next of importsOf(file)) visit(next, [...trail, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
});

test("hooks/lib has only files that a hook loads", () => {
  const loaded = new Set(files.filter((file) => /^hooks\/[\w-]+\.ts/.test(file)));
  for (const file of loaded) for (const next of importsOf(file)) loaded.add(next);
  expect(files.filter((file) => file.startsWith("hooks/") && !loaded.has(file))).toEqual([]);
});

test("only the store and the queries have SQL", () => {
  const sql =
    /bun:sqlite|\bdb\.\w+\(|["`](?:select .* from|insert into|update \w+ set|delete from|pragma) /;
  const withSql = files.filter((file) => sql.test(read(file)));
  expect(withSql.length).toBeGreaterThan(5);
  expect(withSql.filter((file) => !/\/(store|queries)\//.test(file))).toEqual([]);
});

test.skipIf(lacks("git") || !existsSync(join(ROOT, ".git")))(
  "the top level has only the allowed entries",
  () => {
    const { stdout } = Bun.spawnSync(["git", "ls-files", "--cached"], { cwd: ROOT });
    const entries = new Set(stdout.toString().match(/^[^/\n]+/gm));
    const product =
      "CLAUDE.md.snippet README.md bin docs english-rules.md hooks package.json stow test";
    const tools =
      ".ci .gitattributes .gitignore .stowrc biome.json bun.lock bunfig.toml tsconfig.json";
    expect([...entries].sort()).toEqual(`${product} ${tools}`.split(" ").sort());
  },
);

test("the pane imports only from its own folder", () => {
  const pane = files.filter((file) => file.startsWith("bin/skills/"));
  const specifiers = pane.flatMap((file) => read(file).match(/(?<=from ")[^"]+/g) ?? []);
  expect(specifiers.length).toBeGreaterThan(0);
  expect(specifiers.filter((path) => !/^\.\/\w+\.ts$/.test(path))).toEqual([]);
});
