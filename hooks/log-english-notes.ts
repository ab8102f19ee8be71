// The Stop and SessionEnd hook. Any output or exit code but 0 would disturb the user's work.
import { enableCompileCache } from "node:module";

try {
  // Compiling our modules takes longer than running them; newer Buns can keep the bytecode.
  if (process.env.HOME) enableCompileCache(`${process.env.HOME}/.bun/compile-cache`);
  await (await import("./lib/capture.ts")).capture();
} catch (error) {
  const { causeOf, log } = await import("./lib/home.ts");
  log("error", causeOf(error));
} finally {
  // Stdin may still be open.
  process.exit(0);
}
