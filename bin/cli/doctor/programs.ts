// Checks of the links, Bun and Claude Code.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { tilde } from "../../../hooks/lib/paths.ts";
import manifest from "../../../package.json";
import { clientVersion, unknownEvents } from "../install/client.ts";
import { isFolded, isUsersOwn, LINKS, pathOf, works } from "../install/links.ts";
import { registeredHooks } from "../install/settings.ts";
import { type Finding, failure, ok, RUN_SETUP, warning } from "./finding.ts";

export function checkLinks(): Finding {
  const folded = LINKS.find(isFolded);
  const restow = "move your files out, then stow again with --no-folding";
  if (folded) return warning(`${tilde(dirname(pathOf(folded)))} is inside the repository`, restow);
  const broken = LINKS.filter((link) => !works(link));
  if (!broken.length) return ok(`all ${LINKS.length} are in place`);
  const report = broken.some(({ essential }) => essential) ? failure : warning;
  const describe = (path: string): string => tilde(path) + (existsSync(path) ? " (a copy, not a link)" : "");
  const fix = broken.some(isUsersOwn) ? `move the copies and dead links away, then ${RUN_SETUP}` : RUN_SETUP;
  return report(`missing or broken: ${broken.map(pathOf).map(describe).join(", ")}`, fix);
}

export function checkBun(): Finding {
  const needed = manifest.engines.bun;
  if (Bun.semver.satisfies(Bun.version, needed)) return ok(Bun.version);
  return failure(`${Bun.version} is not ${needed}`, "run bun upgrade");
}

export function checkClient(): Finding {
  const version = clientVersion();
  if (!version) return ok("no claude on PATH, so its version was not checked");
  const unknown = unknownEvents(version).filter((event) => registeredHooks().some((hook) => hook.event === event));
  if (!unknown.length) return ok(`Claude Code ${version} knows every hook that we registered`);
  const problem = `Claude Code ${version} does not know ${unknown.join(" or ")}, so it may ignore all your settings`;
  return failure(problem, `${RUN_SETUP}, or update Claude Code`);
}

export function checkPath(): Finding {
  if (Bun.which("eng-stats")) return ok("eng-stats is on PATH");
  return warning("eng-stats is not on PATH", 'add export PATH="$HOME/.local/bin:$PATH" to your shell profile');
}
