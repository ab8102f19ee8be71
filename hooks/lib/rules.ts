import { findTaxonomy, log } from "./home.ts";

export interface Rule {
  id: string;
  category: string | null;
  /** The example and the reason, as the taxonomy words them. */
  text: string;
}
export type Taxonomy = Map<string, Rule>;

export const NOVEL = "novel";
export const SPELLING = "spelling";

const PLAIN_ID = /^[a-z]+(?:-[a-z]+)*$/;

/** `Make_VS_Do`, `makeVsDo` and `make vs. do` are all `make-vs-do`. */
export function normalizeId(id: string): string {
  if (PLAIN_ID.test(id)) return id;
  const spaced = id.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return (spaced.match(/[a-z\d\u00c0-\u024f]+/g) ?? []).join("-");
}

const RULE_LINE = /^\s*[-*+] +[`*]*(\w[\w-]*)[`*]*(?::[`*]*| [-–—]) +(.*)/;

/** Reads `- id: text` lines, and the shell version's `### id` headings with their bullets. */
export function parseTaxonomy(markdown: string): Taxonomy {
  const rules: Taxonomy = new Map();
  let category: string | null = null;
  let headed: Rule | undefined;
  for (const line of markdown.split("\n")) {
    const bullet = RULE_LINE.exec(line);
    const name = bullet?.[1];
    if (name && (!headed || (name.includes("-") && !line.includes("**")))) {
      const id = normalizeId(name);
      rules.set(id, { id, category, text: bullet[2] ?? "" });
    } else if (line.startsWith("#")) {
      const id = line.startsWith("### ") && /^### `?([a-z\d][\w-]*)`?\s*$/.exec(line)?.[1];
      headed = id ? { id: normalizeId(id), category, text: "" } : undefined;
      if (headed) rules.set(headed.id, headed);
      else category = line.startsWith("##") ? normalizeId(line.slice(2).trim()) : null;
    } else if (headed && /^\s*[-*+] /.test(line)) {
      headed.text += `${headed.text && "; "}${line.trim().slice(2).replaceAll("**", "")}`;
    }
  }
  return rules;
}

export const taxonomyPath: string = await findTaxonomy();

const source = await Bun.file(taxonomyPath)
  .text()
  .catch(() => "");
let parsed: Taxonomy | undefined;

export function taxonomy(): Taxonomy {
  if (parsed) return parsed;
  parsed = parseTaxonomy(source);
  if (!parsed.size) log("error", `${taxonomyPath}: no rules could be read, so rule ids are kept as given`);
  return parsed;
}

/** Without `###` headings every such line is a rule, so the hook can usually skip the parse. */
const isListed = (id: string): boolean =>
  PLAIN_ID.test(id) && source.includes(`\n- ${id}: `) && !source.includes("### ");

export const isRule = (id: string): boolean => id === NOVEL || id === SPELLING || isListed(id) || taxonomy().has(id);

/** An empty taxonomy is a bad edit, and must not turn everything into `novel`. */
export const resolveRuleId = (id: string): string => (id && (isRule(id) || !taxonomy().size) ? id : NOVEL);

/** Whether an id names one pattern that a person could study. */
export const isTeachable = (id: string): boolean =>
  id !== "" && id !== NOVEL && id !== SPELLING && !/catch-all/i.test(taxonomy().get(id)?.text ?? "");
