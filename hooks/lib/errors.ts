export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Such as ENOENT or SQLITE_BUSY. Empty if the error has none. */
export const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "");

export const codedError = (code: string, message: string): Error => Object.assign(new Error(message), { code });
