/** Matches arguments that begin with one of these words, which white space separates. */
export function subcommands(names: string): RegExp {
  return new RegExp(`^(${names.trim().replaceAll(/\s+/g, "|")})( |$)`);
}
