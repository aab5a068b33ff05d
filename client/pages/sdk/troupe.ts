// A template's page imports the bundle as "./sdk/troupe.js". For `tsc`, `rootDirs` leads that here.
export * from "troupe-client";
