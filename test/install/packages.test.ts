// Packers drop stow/, and setup must work without it.
import { expect, test } from "bun:test";
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { lacks, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const PACK = {
  tarball: ["npm pack --silent && mv *.tgz ../packed.tgz", (root) => `${root}/packed.tgz`],
  git: [
    "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm test",
    (root) => `git+file://${root}/copy`,
  ],
};
const INSTALL = {
  npm: ['npm install --offline --global --prefix ~/.npm-global "$0"', ".npm-global/bin/eng-stats"],
  bun: ['bun add --global "$0"', ".bun/bin/eng-stats"],
};

for (const [installer, [install, bin]] of Object.entries(INSTALL)) {
  for (const [source, [pack, urlIn]] of Object.entries(PACK)) {
    // Before 1.4, Bun cannot install any package from a local git URL.
    const impossible =
      installer === "bun" && source === "git" && Bun.semver.satisfies(Bun.version, "<1.4");
    test.skipIf(impossible || lacks("npm") || lacks("git"))(
      `installed by ${installer} from a ${source}`,
      async () => {
        const box = sandbox();
        box.env.PATH += `:${dirname(Bun.which("npm"))}:${dirname(Bun.which("node"))}`;
        box.copyOfProject();
        expect(await box.run(["sh", "-c", pack], { cwd: `${box.root}/copy` })).toMatchObject({
          code: 0,
        });
        expect(await box.run(["sh", "-c", install, urlIn(box.root)])).toMatchObject({ code: 0 });
        expect(await box.run([box.path(bin), "setup"])).toMatchObject({
          code: 0,
          out: expect.stringMatching(/Next: /),
        });
        for (const name of [".claude-plugin/plugin.json", "hooks/pane.ts"]) {
          expect(box.read(`.claude/skills/english-drill/${name}`)).toContain("english-drill");
        }
        expect(realpathSync(box.path(".claude/english-notes.md"))).toStartWith(box.home);

        const { command } = JSON.parse(box.read(".claude/settings.json")).hooks.Stop[0].hooks[0];
        await box.run(["sh", "-c", command], {
          input: JSON.stringify(box.session().turn(withNotes("installed"))),
        });
        expect((await box.run([box.path(".local/bin/eng-stats"), "top"])).out).toContain(
          "make-vs-do",
        );
      },
    );
  }
}
