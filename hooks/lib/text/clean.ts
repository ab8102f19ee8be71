import { maskSecrets } from "./secrets.ts";

/** Text that is fit to store. */
export const cleanText = (text: string): string => maskSecrets(text.trim().toWellFormed());

/** What stays the same when a model repeats a sentence. */
export const comparable = (text: string): string => text.normalize().replace(/\s+/g, " ");

/** Words and marks, each with the space before it, so that joining them gives the text back. */
export const toTokens = (text: string): string[] =>
  ` ${comparable(text).trim()}`.match(/ ?(?:[\p{L}\p{N}]+(?:['’]\p{L}+)*|\S)/gu) ?? [];

export const isWord = (token: string): boolean => /[\p{L}\p{N}]/u.test(token);

/** A token without what a quote of it may change. */
export const bare = (token: string): string => token.trim().toLowerCase().replaceAll("’", "'");

/** Bare tokens with a space on each side. One text holds another if its outline includes the other's. */
export const outline = (tokens: string[]): string => ` ${tokens.map(bare).join(" ")} `;
