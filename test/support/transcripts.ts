// Builders for replies and for transcript lines in Claude Code's shapes.

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

export const toLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

const stamp = (at) => ({ uuid: crypto.randomUUID(), timestamp: at.toISOString() });

export const userLine = (content, { at = new Date(), ...fields } = {}) => ({
  isSidechain: false,
  type: "user",
  message: { role: "user", content },
  ...stamp(at),
  ...fields,
});

export const promptLine = (text, { id = crypto.randomUUID(), ...fields } = {}) =>
  userLine(text, { promptId: id, origin: { kind: "human" }, turnPromptId: id, ...fields });

export const toolResultLine = (content, fields) =>
  userLine([{ tool_use_id: "tool", type: "tool_result", content }], fields);

export const replyLine = (text, { at = new Date(), model = "model-a", ...fields } = {}) => ({
  isSidechain: false,
  message: {
    role: "assistant",
    model,
    content: typeof text === "string" ? [{ type: "text", text }] : text,
  },
  type: "assistant",
  ...stamp(at),
  ...fields,
});

export const attachmentLine = (attachment) => ({
  isSidechain: false,
  attachment,
  type: "attachment",
  ...stamp(new Date()),
});

/** A full correction, from some of its fields or from its wrong text alone. */
export function correction(given) {
  const fields = typeof given === "string" ? { wrong: given } : given;
  const usual = {
    rule_id: "make-vs-do",
    category: "collocation",
    pt_calque: false,
    explanation: "because",
  };
  return { wrong: fields.wrong, correct: `${fields.wrong} fixed`, ...usual, ...fields };
}

export const comment = (json) => `<!-- english-notes\n${json}\n-->`;
export const bullet = ({ wrong, correct, explanation }) =>
  `- *"${wrong}"* → **"${correct}"**. ${explanation}`;

/** A reply that follows the contract. */
export function withNotes(...given) {
  const corrections = given.map(correction);
  return `Done.\n\n## English Notes\n${corrections.map(bullet).join("\n")}\n\n${comment(JSON.stringify(corrections))}`;
}
