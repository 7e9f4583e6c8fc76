import { copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: { app: "src/app/main.tsx" },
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

// Old chunks go only now, so that a running backend can serve the page all through a build.
const kept = new Set([...Object.keys(metafile.outputs), "dist/index.html", "dist/licenses.txt"]);
for (const name of await readdir("dist")) {
  if (!kept.has(`dist/${name}`)) await rm(`dist/${name}`, { recursive: true });
}

const inputs = Object.keys(metafile.inputs).join("\n");
const packages = [...new Set(inputs.match(/(?<=^node_modules\/)(@[^/]+\/)?[^/]+/gm))].sort();
const licences = packages.map(async (name) => {
  const file = (await readdir(`node_modules/${name}`)).find((each) => /^licen[cs]e/i.test(each));
  return `${name}\n\n${await readFile(`node_modules/${name}/${file}`, "utf8")}`;
});
await writeFile("dist/licenses.txt", (await Promise.all(licences)).join("\n\n"));

// Last, so that it is missing until a first build has finished.
await copyFile("index.html", "dist/index.html");
