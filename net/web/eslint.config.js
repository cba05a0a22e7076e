import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const markup = "Players' text must stay text: build elements with h() or JSX.";

export default typescript.config(
  { ignores: ["dist", "client/lib", "client/src/gen"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: markup }))],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: markup },
        { selector: "JSXText[value=/[A-Za-z]/]", message: "The page's words belong in words.ts." },
      ],
    },
  },
);
