// The page is held to the rules of the client that it is built on. `./dev lint` runs this from the repository's root.
import { URL, fileURLToPath } from "node:url";
import client from "../../client/typescript/eslint.config.js";

export default [
  ...client,
  { languageOptions: { parserOptions: { tsconfigRootDir: fileURLToPath(new URL(".", import.meta.url)) } } },
];
