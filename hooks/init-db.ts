// Creates or migrates the database by hand. The hook does the same by itself.
import { openDatabase } from "./lib/database.ts";
import { causeOf } from "./lib/log.ts";
import { databasePath } from "./lib/paths.ts";

try {
  openDatabase().close();
  console.log(`${databasePath} is ready`);
} catch (error) {
  console.error(`init-db: ${causeOf(error)}`);
  process.exitCode = 1;
}
