// Builds roc_widget/static. With --check it writes nothing, and fails if that folder is stale.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";

const outdir = "roc_widget/static";
const { outputFiles } = await build({
  entryPoints: ["js/entries/*"],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["es2022", "chrome117", "firefox121", "safari16.4"],
  charset: "utf8",
  write: false,
});

if (process.argv.includes("--check")) {
  const built = new Map(outputFiles.map((file) => [basename(file.path), file.text]));
  for (const name of new Set([...built.keys(), ...(await readdir(outdir))])) {
    if ((await readFile(`${outdir}/${name}`, "utf8").catch(() => null)) !== built.get(name)) {
      console.error(`${outdir}/${name} is stale. Run: make frontend`);
      process.exitCode = 1;
    }
  }
} else {
  await mkdir(outdir, { recursive: true });
  await Promise.all(outputFiles.map((file) => writeFile(file.path, file.contents)));
}
