import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["src/core/schema.ts"] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  {
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      eqeqeq: "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "Text must stay text.",
        },
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text must stay text.",
        })),
      ],
    },
  },
  {
    // A screen gets all that it needs from its scene, so that any transport can drive it.
    files: ["src/screens/**"],
    rules: {
      "no-restricted-globals": ["error", "fetch", "WebSocket"],
      "no-restricted-imports": ["error", { patterns: ["**/core/api", "**/table/*"] }],
    },
  },
);
