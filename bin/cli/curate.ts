// The model is sometimes wrong: forget and retag.
import type { Database } from "bun:sqlite";
import { NOVEL, normalizeId, taxonomy } from "../../hooks/lib/rules.ts";
import { transact } from "../../hooks/lib/store.ts";
import { type Call, positiveInteger, UsageError } from "./call.ts";
import { erase } from "./erase.ts";
import { IN_IDS, openHistoryIfAny, select } from "./history.ts";
import { plain, plural, say } from "./output.ts";
import { knownRuleId, proposalIn } from "./rule-ids.ts";
import { preciseNow } from "./time.ts";

const parseIds = (args: string[]): number[] => [...new Set(args.map((arg) => positiveInteger(arg, "an id")))];

function assertStored(db: Database | undefined, ids: number[]): asserts db is Database {
  const unknown = ids.filter((id) => !db || !select(db, "select 1 from notes where id = ?", id).length);
  if (unknown.length) throw new Error(`no correction has id ${unknown.join(", ")}; nothing was changed`);
}

export async function forget({ args }: Call): Promise<void> {
  const ids = parseIds(args);
  using db = await openHistoryIfAny();
  assertStored(db, ids);
  const sameText = `select id from notes where wrong <> '' and wrong in (select wrong from notes where ${IN_IDS}) order by id`;
  const repeats = select<{ id: number }>(db, sameText, JSON.stringify(ids))
    .map(({ id }) => id)
    .filter((id) => !ids.includes(id));
  erase(db, ids);
  say(`Forgot ${plural(ids.length, "correction")}.`);
  if (repeats.length) say(`The same text is still stored under id ${repeats.join(" ")}.`);
}

export async function retag({ args: [typed = "", ...args], flags: { from } }: Call): Promise<void> {
  if (Boolean(from) === args.length > 0)
    throw new UsageError("retag needs either ids or --from, as in: retag make-vs-do 12 15");
  const ruleId = knownRuleId(typed);
  using db = await openHistoryIfAny();
  const ids = from ? idsUnder(db, from) : parseIds(args);
  assertStored(db, ids);
  // The category follows, since it decides what counts as an error.
  const update = `update notes set rule_id = ?, category = coalesce(?, category), retagged_at = ? where ${IN_IDS}`;
  transact(db, () =>
    db.query(update).run(ruleId, taxonomy().get(ruleId)?.category ?? null, preciseNow(), JSON.stringify(ids)),
  );
  say(`Moved ${plural(ids.length, "correction")} to ${plain(ruleId)}.`);
}

/** Corrections stored under an id, or stored as `novel` when the model proposed it. */
function idsUnder(db: Database | undefined, typed: string): number[] {
  const old = normalizeId(typed);
  const sql = "select id, rule_id, raw from notes where rule_id in (?, ?, ?)";
  const rows = db ? select<{ id: number; rule_id: string; raw: string | null }>(db, sql, typed, old, NOVEL) : [];
  const found = rows.filter(({ rule_id, raw }) => rule_id !== NOVEL || old === NOVEL || proposalIn(raw) === old);
  if (!found.length) throw new Error(`no correction is stored or proposed under "${typed}"; nothing was changed`);
  return found.map(({ id }) => id);
}
