import { copyFile, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { app: "src/main.tsx" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  metafile: true,
  legalComments: "none",
  // WebKitGTK 2.40 is of the same age as Safari 16.
  target: ["safari16", "chrome110", "firefox115"],
  logLevel: "warning",
});

const inputs = Object.keys(metafile.inputs).join("\n");
const packages = [...new Set(inputs.match(/(?<=^node_modules\/)(@[^/]+\/)?[^/]+/gm))].sort();
const licences = packages.map(async (name) => `${name}\n\n${await readFile(`node_modules/${name}/LICENSE`, "utf8")}`);
await writeFile("dist/licenses.txt", (await Promise.all(licences)).join("\n\n"));

// Last, so that its presence means a finished build.
await copyFile("index.html", "dist/index.html");
