// Creates or migrates the database by hand. The hook does the same by itself.
import { causeOf, databasePath } from "./lib/files.ts";
import { openDatabase } from "./lib/store/database.ts";

try {
  openDatabase().close();
  console.log(`${databasePath()} is ready`);
} catch (error) {
  console.error(`init-db: ${causeOf(error)}`);
  process.exitCode = 1;
}
