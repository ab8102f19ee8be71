import { maskSecrets } from "./secrets.ts";

/** Text that is fit to store. */
export const cleanText = (text: string): string => maskSecrets(text.trim().toWellFormed());

/** What stays the same when a model repeats a sentence. */
export const comparable = (text: string): string => text.normalize().replace(/\s+/g, " ");
