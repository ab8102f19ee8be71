// --project.
import { isSameProject, projectName } from "../../../hooks/lib/claude/project.ts";
import { absolutePath } from "../../../hooks/lib/paths.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { knownProjects } from "../queries/reports.ts";
import { didYouMean } from "./suggest.ts";

/** A message, if nothing is stored for the project. */
export function unknownProject(db: Database, name: string): string | undefined {
  const known = knownProjects(db);
  return known.some((other) => isSameProject(other, name))
    ? undefined
    : `nothing is stored for the project "${name}"${didYouMean(name, known)}`;
}

/** A project is named after its folder, so a path such as `.` or `~/work/acme` names one too. */
export function readProject(typed: string | undefined): string | null {
  if (typed === undefined) return null;
  return /^\.\.?$|\//.test(typed) ? projectName(absolutePath(typed)) : typed;
}
