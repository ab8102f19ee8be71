// A turn and what is found in it, as the rest of the code sees them.

export interface Fix {
  wrong: string;
  correct: string;
}

/** The same, where a side may be missing. */
export type Pair = { wrong?: string | null; correct?: string | null };

export interface Correction extends Fix {
  /** An id of the taxonomy, or `novel`. */
  rule_id: string;
  category: string | null;
  pt_calque: 0 | 1;
  explanation: string;
  /** The JSON object or the bullet, as received. */
  raw: string;
  /** What its bullet quoted, if it had one. The JSON may quote other words. */
  bullet?: Fix;
  /** If it has a secret: its quotes as version 0.3 masked them. The gate to the store turns them into keys. */
  formerQuotes?: Fix[];
  formerKeys?: string[];
}

/** What Claude said of an answer in the quiz of /english. */
export interface Judgement {
  rule: string;
  /** Absent after a clue, when the question is still open. */
  result?: "right" | "missed";
}

/** Where a conversation was started. The folders belong to this machine, and are not exported. */
export interface Place {
  project: string | null;
  folder?: string | null;
  /** If `folder` is in a git worktree, the same folder in the main checkout. */
  main_folder?: string | null;
}

/** What is kept of every prompt, clean or not. Never its text. */
export interface TurnRow extends Place {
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
  /** 1 if the prompt answered a quiz, so its words are practice and not writing. */
  quiz?: 1 | null;
}

/** One prompt and what Claude answered to it. */
export interface Turn extends TurnRow {
  /** `ts` in milliseconds, to tell which side of a pause it is on. */
  time?: number;
  /** The replies that may hold notes, until they are read into `corrections`. */
  replies: string[];
  corrections?: Correction[];
  judgements?: Judgement[];
  /** What Stop payloads call this turn, where that is not its id. */
  alias?: string;
  /** Claude wrote something in reply. If not, nobody corrected the prompt. */
  answered?: boolean;
  /** So far, the last reply stopped for a tool or was interrupted, so Claude has not come to its notes. */
  cutOff?: boolean;
  /** Claude presented a plan, and the notes come before that. */
  planned?: boolean;
  /** A timer sent the prompt again, as `/loop` does. The user typed it only once. */
  scheduled?: boolean;
  /** A fork copied it, so it first happened in another session. */
  copied?: boolean;
  /** The payload named no turn, so `id` is a guess until the transcript shows the reply. */
  guessed?: boolean;
}

export interface Answer {
  /** The key of the card, the lesson's sentence or the quiz's turn. */
  card: string;
  ts: string;
  result: "right" | "hinted" | "missed" | "skipped";
  /** An answer that the user said was right too. Only earlier versions asked. */
  accepted: string | null;
  /** Null for the first answer in a drill. */
  kind: "again" | "quiz" | null;
}
