// Reads an export: every line is checked and staged before anything is merged.
import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { type Line, lineSplitter, MAX_LINE_BYTES } from "../../hooks/lib/entries.ts";
import { causeOf, codeOf } from "../../hooks/lib/home.ts";
import { markForgotten, mergeTurn, transact } from "../../hooks/lib/store.ts";
import type { Call } from "./call.ts";
import { scrub } from "./erase.ts";
import { openHistory, select } from "./history.ts";
import { assignKeys } from "./keys.ts";
import { mergeNote, settle } from "./merge.ts";
import { plural, say } from "./output.ts";
import { checkHeader, checkRecord, isHeader, type RecordType } from "./records.ts";

export async function importData({ args: [path = ""] }: Call): Promise<void> {
  if (path !== "-" && !existsSync(path)) throw new Error(`${path}: no such file`);
  using db = await openHistory();
  try {
    await stage(db, path === "-" ? Bun.stdin.stream() : Bun.file(path).stream());
  } catch (error) {
    throw new Error(`${path === "-" ? "stdin" : path}: ${causeOf(error)}; nothing was imported`);
  }

  const size = (table: string): number =>
    select<{ size: number }>(db, `select count(*) as size from ${table}`)[0]?.size ?? 0;
  const each = <Record>(type: RecordType, merge: (record: Record) => void): void => {
    const staged = db.query<{ json: string }, [string]>("select json from temp.staged where type = ?");
    for (const { json } of staged.iterate(type)) merge(JSON.parse(json));
  };
  const { notes, turns, erased } = transact(db, () => {
    const [notesBefore, turnsBefore] = [size("notes"), size("turns")];
    assignKeys(db);
    each("forgotten", ({ key }: { key: string }) => markForgotten(db, key));
    each("turn", mergeTurn.bind(null, db));
    each("correction", mergeNote.bind(null, db));
    const erased = settle(db);
    return { notes: Math.max(0, size("notes") - notesBefore + erased), turns: size("turns") - turnsBefore, erased };
  });
  say(
    `Added ${plural(notes, "correction")} and ${plural(turns, "turn")}.${erased ? ` Forgot ${plural(erased, "correction")}.` : ""}`,
  );
  if (erased) scrub(db);
}

/** A temporary table keeps memory flat, and the database unlocked while a slow pipe is read. */
async function stage(db: Database, input: ReadableStream<Uint8Array>): Promise<void> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let number = 0;
  let sawHeader = false;
  const stageLine = ({ bytes, tooLong }: Line): void => {
    if (tooLong) throw new Error(`over ${MAX_LINE_BYTES} bytes long`);
    const json = decoder.decode(bytes).trim();
    if (!json) return;
    const line: unknown = JSON.parse(json);
    // Exports can be joined end to end.
    if (!sawHeader || isHeader(line)) checkHeader(line);
    else db.query("insert into temp.staged values (?, ?)").run(checkRecord(line), json);
    sawHeader = true;
  };
  const feed = lineSplitter((line) => {
    number++;
    try {
      stageLine(line);
    } catch (error) {
      const isEncoding = codeOf(error).includes("ENCODING");
      throw new Error(
        `line ${number}: ${isEncoding ? "not UTF-8" : error instanceof SyntaxError ? "not JSON, of which each line must be one object" : causeOf(error)}`,
      );
    }
  });
  db.run("create temp table staged (type text, json text)");
  db.run("begin");
  for await (const chunk of input) feed(Buffer.from(chunk));
  feed();
  db.run("commit");
  if (!sawHeader) throw new Error("it is empty");
}
