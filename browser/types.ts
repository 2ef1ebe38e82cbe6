// Writes src/core/schema.ts from the site's own /openapi.json, without starting a site.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import openapiTypes, { astToString } from "openapi-typescript";

const python = join(import.meta.dirname, "../.venv/bin/python");
const dump = "import json, parlour.web.app as app; print(json.dumps(app.make_api().openapi()))";
const schema = execFileSync(python, ["-c", dump], { encoding: "utf8" });
const types = await openapiTypes(schema, { defaultNonNullable: false });
writeFileSync(join(import.meta.dirname, "src/core/schema.ts"), astToString(types));
