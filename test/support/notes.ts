import { readNotes } from "#lib/english/notes.ts";
import { loadRules } from "#lib/english/rules.ts";

const rules = loadRules();

/** The corrections in the replies of one turn, under the bundled rules. */
export const extractCorrections = (...replies) => readNotes(replies, rules).notes;
