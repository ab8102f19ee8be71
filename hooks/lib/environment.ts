// Bun adds the open project's .env to the environment, and that file must not steer us.
import { readdirSync, readFileSync } from "node:fs";

/** The value of a variable that the user or Claude Code set. */
export function variable(name: string): string | undefined {
  const value = process.env[name];
  return value && isInherited(name) ? value : undefined;
}

function isInherited(name: string): boolean {
  try {
    return `\0${readFileSync("/proc/self/environ", "latin1")}`.includes(`\0${name}=`);
  } catch {
    // Without /proc we cannot tell who set it, so we distrust any variable that a .env file names.
    const files = readdirSync(".", { withFileTypes: true }).filter((entry) => !entry.isDirectory());
    const dotenvs = files.filter((entry) => /^\.env(\.(development|production|test))?(\.local)?$/.test(entry.name));
    return !dotenvs.some((entry) => readFileSync(entry.name, "utf8").includes(name));
  }
}
