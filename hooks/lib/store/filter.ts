/** Which rows a command looks at. Null means any. Times are in their stored form, and `until` is not included. */
export interface Filter {
  since: string | null;
  until: string | null;
  project: string | null;
  /** The same name, with its accents in their other Unicode form. */
  decomposed: string | null;
  /** Only for corrections, since a turn has no rule. */
  rule: string | null;
}

export const inProject = (name: string | null): Pick<Filter, "project" | "decomposed"> => ({
  project: name?.normalize("NFC") ?? null,
  decomposed: name?.normalize("NFD") ?? null,
});

export const IN_PROJECT = "project in (:project, :decomposed)";
export const EVERYTHING: Filter = { since: null, until: null, rule: null, ...inProject(null) };

const CONDITIONS = {
  since: "ts >= :since",
  until: "ts < :until",
  project: IN_PROJECT,
  rule: "rule_id = :rule",
};

/** The filter as an SQL condition. Pass the filter as the statement's values too. */
export function matching(filter: Filter): string {
  const given = Object.entries(CONDITIONS).filter(([name]) => filter[name as keyof Filter] !== null);
  return given.map(([, condition]) => condition).join(" and ") || "true";
}
