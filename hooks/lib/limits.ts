const MB = 1024 * 1024;

/** Each is far above real use; docs/capture.md says what happens past it. */
export const LIMITS = {
  payloadBytes: 16 * MB,
  lineBytes: 16 * MB,
  fieldChars: 10_000,
  correctionsPerReply: 500,
  logBytes: 256 * 1024,
  /** With more of a transcript unread than this, a hook reads only its head and tail. */
  unreadBytes: 32 * MB,
  headBytes: 1 * MB,
  tailBytes: 4 * MB,
  stdinWaitMs: 2000,
  lockWaitMs: 1800,
  /** Claude Code allows a SessionEnd hook 1.5 s in all. */
  lockWaitAtSessionEndMs: 900,
};
