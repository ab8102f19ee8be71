/** Which rows a command looks at. Null means any. Times are in their stored form, and `until` is not included. */
export interface Filter {
  since: string | null;
  until: string | null;
  project: string | null;
}

export const EVERYTHING: Filter = { since: null, until: null, project: null };

/** The condition that takes a Filter as its values. */
export const FILTERED = `(:since is null or ts >= :since) and (:until is null or ts < :until)
  and (:project is null or project = :project)`;

export const NEWEST_FIRST = "order by ts desc, id desc";

/** The condition that takes `ids` as one JSON array. */
export const IN_IDS = "id in (select value from json_each(:ids))";
