export type Plist = { [key: string]: string | boolean | string[] | Plist };

/** The lines of a property list in XML. */
export function plistLines(entries: Plist): string[] {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" ' +
      '"http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0">',
    "<dict>",
    ...pairsOf(entries).map((pair) => `  ${pair}`),
    "</dict>",
    "</plist>",
  ];
}

export function plistValue(value: Plist[string]): string {
  if (typeof value === "string") return `<string>${Bun.escapeHTML(value)}</string>`;
  if (typeof value === "boolean") return `<${value}/>`;
  if (Array.isArray(value)) return `<array>${value.map(plistValue).join("")}</array>`;
  return `<dict>${pairsOf(value).join("")}</dict>`;
}

function pairsOf(entries: Plist): string[] {
  return Object.entries(entries).map(([key, value]) => `<key>${key}</key>${plistValue(value)}`);
}
