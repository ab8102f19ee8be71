import { readNotes } from "../../hooks/lib/english/notes.ts";
import { loadRules } from "../../hooks/lib/english/rules.ts";

const rules = loadRules();

/** The corrections in the replies of one turn, under the bundled rules. */
export const extractCorrections = (...replies) => readNotes({ replies }, rules).corrections;
