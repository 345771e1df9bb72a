/** A file that `npm run build` makes. The path holds from `src/` too, where the tests run. */
export const builtFile = (path: string): URL => new URL(`../../dist/${path}`, import.meta.url);
