// Bun adds the open project's .env to the environment, and that file must not steer us.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";

const DOTENV = /^\.env(\.(development|production|test))?(\.local)?$/;
/** The environment that the process started with. macOS has no such file. */
const ORIGINAL = "/proc/self/environ";

/** The value of a variable that the user or Claude Code set. */
export function variable(name: string, original: string = ORIGINAL): string | undefined {
  const value = process.env[name];
  if (!value) return undefined;
  // eng-stats starts Bun with this flag, and then Bun reads no .env.
  if (process.execArgv.includes("--env-file=/dev/null")) return value;
  const isInherited = existsSync(original)
    ? `\0${readFileSync(original, "latin1")}`.includes(`\0${name}=`)
    : !readdirSync(".").some((file) => DOTENV.test(file) && mentions(file, name));
  return isInherited ? value : undefined;
}

function mentions(file: string, name: string): boolean {
  try {
    // Reading a pipe would wait for ever.
    return statSync(file).isFile() && readFileSync(file, "utf8").includes(name);
  } catch {
    // Bun could not read it either.
    return false;
  }
}
