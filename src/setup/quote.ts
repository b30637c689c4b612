/** One word for sh and for fish. `$` and `\` go outside the quotes: Gemini expands `$NAME` in its settings, and fish reads `\`. */
export function quoteSh(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replace(/['\\$]/g, "'\\$&'")}'`;
}

/** PowerShell ends a string at a typographic quote too. */
export function quotePowerShell(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

/**
 * Text inside double quotes in a batch file. cmd reads such a file in the console's old code page,
 * so the home folder, where other scripts turn up, is left to its variable.
 */
export function escapeBatch(text: string, home: string): string {
  return text
    .split(`${home}\\`)
    .map((part) => part.replaceAll("%", "%%"))
    .join("%USERPROFILE%\\");
}
