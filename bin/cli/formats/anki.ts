// For Anki's text import. No note type is named, since its name depends on the collection's language.
import { toCards } from "../../../hooks/lib/learning/cards.ts";
import { cardNotes } from "../../../hooks/lib/store/cards.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { plain } from "../terminal/style.ts";
import { quoted } from "./csv.ts";

/** In a column, because before 25.07.3 Anki ignores a #deck header whose deck does not exist yet. */
const DECK = "English Notes";

export function* writeAnki(db: Database, filter: Filter): Iterable<string> {
  yield "#separator:Tab\n#html:false\n#guid column:1\n#tags column:4\n#deck column:5\n";
  for (const { key, wrong, correct, explanation, rule_id } of toCards(cardNotes(db, filter))) {
    const fields = [key, wrong, explanation ? `${correct} — ${explanation}` : correct, rule_id?.replace(/\s+/g, "-")];
    yield `${[...fields, DECK].map((field) => quoted(plain(field))).join("\t")}\n`;
  }
}
