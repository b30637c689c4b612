/** Each file that the browser loads, by its place under src/. */
export const PAGE_FILES: ReadonlyMap<string, string | Blob>;
