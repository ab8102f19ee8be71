// Rule ids as the user types them and as the model proposed them.
import type { Database } from "bun:sqlite";
import { isRule, NOVEL, normalizeId, proposedRuleId, taxonomy } from "../../hooks/lib/rules.ts";
import { didYouMean, UsageError } from "./call.ts";
import { hasHits, select } from "./history.ts";

/** An id of the taxonomy or, given a database, one that its corrections carry. */
export function knownRuleId(typed: string, db?: Database): string {
  const id = [typed, normalizeId(typed)].find((id) => hasHits(db, id) || isRule(id));
  if (id !== undefined) return id;
  const stored = db ? select<{ id: string }>(db, "select distinct rule_id as id from notes where rule_id <> ''") : [];
  const known = [...taxonomy().keys(), NOVEL, ...stored.map(({ id }) => id)];
  throw new UsageError(
    `unknown rule "${typed}"${didYouMean(normalizeId(typed), known) || "; english-rules.md lists them"}`,
  );
}

/** The id that the model gave a `novel` correction, if it gave one. */
export function proposalIn(raw: string | null): string | null {
  const id = proposedRuleId(raw);
  return id && id !== NOVEL ? id : null;
}

export const ruleText = (id: string): string | null => taxonomy().get(id)?.text || null;
