// For Anki's text import. No note type is named, since its name depends on the collection's language.
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { cardKey } from "../../../hooks/lib/store/identity.ts";
import { loadCards, partsOf } from "../study/cards.ts";
import { plain } from "../terminal/style.ts";
import { quoted } from "./csv.ts";

/** In a column, because before 25.07.3 Anki ignores a #deck header whose deck does not exist yet. */
const DECK = "English Notes";

export function* writeAnki(db: Database, filter: Filter): Iterable<string> {
  yield "#separator:Tab\n#html:false\n#guid column:1\n#tags column:4\n#deck column:5\n#if matches:keep current\n";
  const written = new Set<string>();
  for (const card of loadCards(db, filter)) {
    // Each correction keeps a note of its own, since Anki knows its schedule by that key.
    for (const part of partsOf(card)) {
      const [key, { explanation, rule_id }] = [cardKey(part), part];
      if (written.has(key) || (filter.rule && rule_id !== filter.rule)) continue;
      written.add(key);
      const back = explanation ? `${card.correct} — ${explanation}` : card.correct;
      const fields = [key, card.wrong, back, rule_id?.replace(/\s+/g, "-"), DECK];
      yield `${fields.map((field) => quoted(plain(field))).join("\t")}\n`;
    }
  }
}
