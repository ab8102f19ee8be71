import { forget, repeatsOf } from "../../../hooks/lib/store/forget.ts";
import { assertStored } from "../../../hooks/lib/store/retag.ts";
import { type Arguments, readIds } from "../arguments/parse.ts";
import { openHistory } from "../history.ts";
import { say } from "../terminal/output.ts";
import { plural } from "../terminal/style.ts";

export function run({ args }: Arguments): void {
  const ids = readIds(args);
  using db = openHistory();
  assertStored(db, ids);
  const repeats = repeatsOf(db, ids);
  forget(db, ids);
  say(`Forgot ${plural(ids.length, "correction")}.`);
  if (repeats.length) say(`The same text is still stored under id ${repeats.join(" ")}.`);
}
