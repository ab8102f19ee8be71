// Which rows a command looks at, as SQL conditions. Pass the filter as the statement's values too.
import type { Scope } from "../project.ts";

/** Null means any. Times are in their stored form, and `until` is not included. */
export interface Filter {
  since: string | null;
  until: string | null;
  project: string | null;
  /** The same name, with its accents in their other Unicode form. */
  decomposed: string | null;
  /**
   * This folder, what is under it, and its worktrees. A row with no folder goes by `project`, if
   * set.
   */
  folder: string | null;
  /** Exactly this folder. */
  here: string | null;
  rule: string | null;
}

export function inProject({ project: name, folder = null }: Scope): Filter {
  const project = name?.normalize("NFC") ?? null;
  const decomposed = name?.normalize("NFD") ?? null;
  return { since: null, until: null, project, decomposed, folder, here: null, rule: null };
}

export const EVERYTHING: Filter = inProject({ project: null });

export const isFiltered = (filter: Filter): boolean => Object.values(filter).some(Boolean);

const HAS_NAME = "project in (:project, :decomposed)";
const isUnder = (path: string): string => `instr(${path} || '/', rtrim(:folder, '/') || '/') = 1`;
/** Null for a turn with no folder. */
const IN_FOLDER = `${isUnder("folder")} or ${isUnder("coalesce(main_folder, folder)")}`;

function projectCondition({ project, folder }: Filter, inFolder: string): string {
  if (folder) return `coalesce(${inFolder}, ${HAS_NAME}, false)`;
  return project === null ? "true" : HAS_NAME;
}

export const turnsInProject = (filter: Filter): string => projectCondition(filter, IN_FOLDER);

/** For the table of corrections. */
export function matching(filter: Filter): string {
  const conditions = [
    filter.since && "ts >= :since",
    filter.until && "ts < :until",
    filter.rule !== null && "rule_id = :rule",
    filter.here && "turn_id in (select id from turns where folder = :here)",
    projectCondition(filter, `(select ${IN_FOLDER} from turns where turns.id = turn_id)`),
  ];
  return conditions.filter(Boolean).join(" and ");
}
