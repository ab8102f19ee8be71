// A turn and what is found in it, as the rest of the code sees them.

export interface Fix {
  wrong: string;
  correct: string;
}

/** The same, where a side may be missing. */
export type Pair = { wrong?: string | null; correct?: string | null };

/** A correction as Claude wrote it. It may hold a secret, so it never reaches the disk. */
export interface Note extends Fix {
  /** An id of the taxonomy, or `novel`. */
  rule_id: string;
  category: string | null;
  pt_calque: 0 | 1;
  explanation: string;
  /** The JSON object or the bullet, as received. */
  raw: string;
  /** What its bullet quoted, if it had one. The JSON may quote other words. */
  bullet?: Fix;
}

/** A note with its keys made and its secrets masked. */
export interface Correction extends Omit<Note, "bullet"> {
  key: string;
  /** The key that it would have with its bullet's words. */
  bullet_key: string | null;
  /** Every other key that it may have been forgotten under. */
  otherKeys: string[];
}

/** What Claude said of an answer in the quiz of /english. */
export interface Judgement {
  rule: string;
  /** Absent after a clue, when the question is still open. */
  result?: "right" | "missed";
}

/**
 * The project where a prompt was typed. The folders belong to this machine, and are not exported.
 */
export interface Place {
  project: string | null;
  folder?: string | null;
  /** If `folder` is in a git worktree, the same folder in the main checkout. */
  main_folder?: string | null;
}

/** The paths that Claude Code gives for a conversation, at one moment. */
export interface Folders {
  /** Where it began, or where `/cd` took it. */
  filedUnder: string | null;
  /** The one that is open. It differs if the conversation was resumed from another folder. */
  root: string | null;
  /** The shell's, which follows Claude's `cd`. */
  cwd: string | null;
}

/** What is known of every prompt, clean or not. Never its text. */
interface TurnFacts {
  id: string;
  ts: string;
  session_id: string | null;
  model: string | null;
  /** English words typed; null if the prompt was never seen. */
  words: number | null;
  /** Whether the contract was in force; null if nothing says. */
  coached: 0 | 1 | null;
  /** 0 if a script sent the prompt, 1 if a person surely did; null if nothing says. */
  attended: 0 | 1 | null;
  /** What Stop payloads call this turn, where that is not its id. */
  alias?: string;
  /** A fork copied it, so it first happened in another session. */
  copied?: boolean;
}

/** One prompt and what Claude answered to it, as a transcript or a payload shows them. */
export interface SeenTurn extends TurnFacts {
  /** When the user last wrote in it, in milliseconds, to tell which side of a pause it is on. */
  time: number;
  folders: Folders;
  /** The replies that may hold notes. */
  replies: string[];
  /** Claude wrote something in reply. If not, nobody corrected the prompt. */
  answered?: boolean;
  /** The last reply stopped for a tool or was interrupted, so Claude has not come to its notes. */
  cutOff?: boolean;
  /** Claude presented a plan, and the notes come before that. */
  planned?: boolean;
  /** A timer sent the prompt again, as `/loop` does. The user typed it only once. */
  scheduled?: boolean;
}

export interface TurnRow extends TurnFacts, Place {
  /** 1 in /english, where the words are practice and not normal writing. */
  quiz?: 1 | null;
}

/** A turn that has passed the gate to the store. */
export interface Turn extends TurnRow {
  corrections: Correction[];
  judgements: Judgement[];
}

export interface Answer {
  /** The key of the card, the lesson's sentence or the quiz's turn. */
  card: string;
  ts: string;
  result: "right" | "hinted" | "missed" | "skipped";
  /** What the user typed, if it was accepted though it is not the stored answer. */
  accepted: string | null;
  /** Null for a question's first answer of the day. */
  kind: "again" | "quiz" | null;
}
