/**
 * One word for sh and for fish. `$` and `\` go outside the quotes: some agents expand `$NAME` in
 * their settings, and fish reads a `\` inside quotes as an escape.
 */
export function quoteSh(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replace(/['\\$]/g, "'\\$&'")}'`;
}

/** PowerShell ends a string at a typographic quote too. */
export function quotePowerShell(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

/**
 * Text inside double quotes in a batch file. cmd reads such a file in the console's old code page,
 * so the home folder, whose name may be in any alphabet, is written as %USERPROFILE%.
 */
export function escapeBatch(text: string, home: string): string {
  return text
    .split(`${home}\\`)
    .map((part) => part.replaceAll("%", "%%"))
    .join("%USERPROFILE%\\");
}
