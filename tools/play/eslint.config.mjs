// The page is held to the rules of the client that it is built on. `./dev lint` runs this from the repository's root.
import client from "../../client/typescript/eslint.config.js";

export default [...client, { languageOptions: { parserOptions: { project: "./tools/play/tsconfig.json" } } }];
