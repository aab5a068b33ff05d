#!/usr/bin/env node
// Generates classes from a game's Cap'n Proto schemas.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { compileAll } from "capnp-es/compiler";
import ts from "typescript";

const usage = `usage: troupe-schema [--out DIR] [--js] [--sdk MODULE] [-I DIR] SCHEMA...
  --out DIR      where to write a file for each schema (default: generated)
  --js           write JavaScript, not TypeScript
  --sdk MODULE   how those files import the SDK (default: troupe-client)
  -I DIR         where the schemas' absolute imports are; may be repeated
`;

/**
 * @param {string[]} schemas
 * @param {string[]} folders
 */
function parseSchemas(schemas, folders) {
  const prefixes = schemas.map((schema) => `--src-prefix=${dirname(schema)}`);
  const imports = folders.map((folder) => `-I${folder}`);
  const { error, status, stdout } = spawnSync(
    "capnp",
    ["compile", "-o-", ...prefixes, ...imports, "--", ...schemas],
    { stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 28 },
  );
  if (error) throw new Error(`cannot run capnp, from the package capnproto: ${error.message}`);
  if (status !== 0) throw new Error("capnp refused the schemas");
  return stdout;
}

/**
 * capnp-es imports every name of an imported schema, even one that this file defines as well.
 * @param {string} code
 */
function dropClashingImports(code) {
  return code.replace(/^import \{ (.*) \}/gm, (_, /** @type {string} */ names) => {
    const isForeign = (/** @type {string} */ name) => !code.includes(`export class ${name} `);
    return `import { ${names.split(", ").filter(isForeign).join(", ")} }`;
  });
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: "string" },
      js: { type: "boolean" },
      sdk: { type: "string" },
      include: { type: "string", short: "I", multiple: true },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return void process.stdout.write(usage);
  if (positionals.length === 0) throw new Error(`no schema was named\n${usage}`);
  const { out = "generated", sdk = "troupe-client", include = [] } = values;

  // The classes must use the same copy of capnp-es as the SDK that reads them.
  const runtime = 'import * as $ from "capnp-es"';
  const fromSdk =
    sdk === "capnp-es" ? runtime : `import { capnp as $ } from ${JSON.stringify(sdk)}`;
  const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 };
  const { files } = await compileAll(parseSchemas(positionals, include), { ts: true });
  for (const [name, generated] of files) {
    const code = dropClashingImports(generated).replace(runtime, () => fromSdk);
    const path = join(out, values.js ? name.replace(/\.ts$/, ".js") : name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, values.js ? ts.transpile(code, compilerOptions) : code);
    process.stdout.write(`${path}\n`);
  }
}

await main().catch((/** @type {unknown} */ error) => {
  process.stderr.write(
    `troupe-schema: ${error instanceof Error ? error.message : String(error)}\n`,
  );
  process.exitCode = 1;
});
