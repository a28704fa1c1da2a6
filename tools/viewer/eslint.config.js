// `./dev lint` runs this from the root of the repository, which the patterns are relative to.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "max-lines": ["error", 400], "no-var": "error", "prefer-const": "error" } },
  { files: ["tools/viewer/page/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["deploy/*.mjs", "tests/{bench,delivery,editing,platforms,package/released-clients}/*.mjs"],
    languageOptions: { globals: globals.node },
  },
  // Tests hand functions to the browser.
  {
    files: ["tests/{play,viewer}/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["tests/play/*.mjs"],
    languageOptions: { globals: { game: "readonly", field: "readonly", fates: "readonly" } },
  },
];
