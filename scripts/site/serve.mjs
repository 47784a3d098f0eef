// usage: node serve.mjs FOLDER PORT
import { StaticServer } from "./server.mjs";

const [folder = "dist", port = "8080"] = process.argv.slice(2);
try {
  const server = await new StaticServer(folder).start(Number(port));
  console.log(`\nplandiff is at ${server.url} (Ctrl+C stops it)`);
} catch (error) {
  console.error(`error: cannot serve on port ${port}; set PLANDIFF_PORT to another. ${String(error)}`);
  process.exitCode = 1;
}
