// The words that mark English Notes in a reply.

const NAME = "english[-_ ]notes";

/** How the contract opens the comment. */
export const SENTINEL = "<!-- english-notes";

/** The sentinel as models really write it, up to the start of the JSON. */
export const OPENER: RegExp = new RegExp(`^<!--\\s*${NAME}(?::|\\s*-->)?\\s*(?:\`{3}\\w*\\s*)?(?=[[{])`, "i");
export const SENTINEL_LINE: RegExp = new RegExp(`^ {0,3}<!--\\s*${NAME}(?![\\w-])`, "i");

export const mayHoldNotes = (reply: string): boolean => /english[-_ ]note|notas de ingl/i.test(reply);
