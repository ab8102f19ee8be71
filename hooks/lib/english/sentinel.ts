// The words that mark English Notes in a reply.

const NAME = "english[-_ ]notes";
const START = `^<!--\\s*${NAME}(?::|\\s*-->)?\\s*`;

/** How the contract opens the comment. */
export const SENTINEL = "<!-- english-notes";

/** The sentinel as models really write it, up to the start of the JSON. */
export const OPENER: RegExp = new RegExp(`${START}(?:\`{3}\\w*\\s*)?(?=[[{])`, "i");
export const CLOSER: RegExp = new RegExp(`^\\s*(?:\`{3}\\s*)?(?:<!--\\s*/${NAME}\\s*)?-->`, "i");
/** The sentinel with nothing after it yet. */
export const LONE_OPENER: RegExp = new RegExp(`${START}$`, "i");

export const mayHoldNotes = (reply: string): boolean => /english[-_ ]note|notas de ingl/i.test(reply);
