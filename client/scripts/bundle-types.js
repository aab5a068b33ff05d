// Joins the SDK's declarations into the one file that goes with its browser bundle.
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";

const types = await rollup({ input: "dist/index.d.ts", plugins: [dts({ respectExternal: true })] });
await types.write({ file: "../build/pages/sdk/troupe.d.ts" });
