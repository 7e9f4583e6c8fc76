// Runs the unit tests in Node. esbuild bundles each one, since Node reads neither TypeScript nor style sheets.
import { spawnSync } from "node:child_process";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: [`src/**/*${process.argv[2] ?? ""}.test.ts`],
  outdir: "node_modules/.cache/tests",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  format: "esm",
  external: ["node:*"],
  loader: { ".css": "empty" },
  inject: ["test-globals.mjs"],
  metafile: true,
});
const options = { stdio: "inherit", env: { ...process.env, TZ: "UTC" } };
const tests = Object.keys(metafile.outputs);
process.exitCode = spawnSync(process.execPath, ["--test", "--test-reporter=spec", ...tests], options).status ?? 1;
