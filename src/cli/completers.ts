import { quotePowerShell, quoteSh } from "../system/quote.ts";

/** What may follow one command. */
export interface Completion {
  name: string;
  about: string;
  words: readonly string[];
  takesSession: boolean;
  flags: readonly { flag: string; about: string; choices: readonly string[] }[];
}

/** Each shell's completion script. */
export const COMPLETERS: Record<string, (commands: readonly Completion[]) => string> = {
  bash,
  zsh,
  fish,
  powershell,
};

const SESSIONS = "beckon completions sessions";

function bash(commands: readonly Completion[]): string {
  return `_beckon() {
  local words
  if [ "$COMP_CWORD" = 1 ]; then words="${commands.map(({ name }) => name).join(" ")}"; else
    case "\${COMP_WORDS[1]} \${COMP_WORDS[COMP_CWORD - 1]}" in
${cases(commands, (words) => `words="${words}"`)}
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _beckon beckon`;
}

function zsh(commands: readonly Completion[]): string {
  return `#compdef beckon
_beckon() {
  local -a described=(
${commands.map(({ name, about }) => `    ${quoteSh(`${name}:${about}`)}`).join("\n")}
  )
  if (( CURRENT == 2 )); then _describe command described; else
    case "$words[2] $words[CURRENT-1]" in
${cases(commands, (words) => `compadd -- ${words} || _files`)}
    esac
  fi
}
# It works both from a folder of fpath and sourced.
if [[ $funcstack[1] == _beckon ]]; then _beckon "$@"; else compdef _beckon beckon; fi`;
}

function fish(commands: readonly Completion[]): string {
  const lines = commands.flatMap(({ name, about, words, takesSession, flags }) => {
    const after = `complete -c beckon -n '__fish_seen_subcommand_from ${name}'`;
    const values = takesSession ? [`(${SESSIONS})`] : words;
    return [
      `complete -c beckon -f -n __fish_use_subcommand -a ${name} -d ${quoteSh(about)}`,
      ...(values.length > 0 ? [`${after} -f -a '${values.join(" ")}'`] : []),
      ...flags.map(({ flag, about, choices }) => {
        const offered = choices.length > 0 ? ` -x -a '${choices.join(" ")}'` : "";
        return `${after} -l ${flag} -d ${quoteSh(about)}${offered}`;
      }),
    ];
  });
  return lines.join("\n");
}

function powershell(commands: readonly Completion[]): string {
  const list = (words: readonly string[]) => words.map(quotePowerShell).join(", ");
  const branches = branchesOf(commands).map(({ name, flag = "*", words, takesSession }) => {
    const sessions = takesSession ? `${SESSIONS}; ` : "";
    return `      '${name} ${flag}' { ${sessions}${list(words)}; break }`;
  });
  return `Register-ArgumentCompleter -Native -CommandName beckon -ScriptBlock {
  param($typed, $ast, $cursor)
  $before = @($ast.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } |
    ForEach-Object { "$_" })
  $words = if ($before.Count -le 1) { ${list(commands.map(({ name }) => name))} } else {
    switch -Wildcard ($before[1] + ' ' + $before[-1]) {
${branches.join("\n")}
    }
  }
  $words | Where-Object { $_ -like "$typed*" } |
    ForEach-Object { [System.Management.Automation.CompletionResult]::new($_) }
}`;
}

/** Arms of a `case` on "COMMAND PREVIOUS_WORD". */
function cases(commands: readonly Completion[], offer: (words: string) => string): string {
  return branchesOf(commands)
    .map(({ name, flag, words, takesSession }) => {
      const pattern = flag ? `"${name} ${flag}"` : `"${name} "*`;
      const offered = takesSession ? [`$(${SESSIONS})`, ...words] : words;
      return `      ${pattern}) ${offer(offered.join(" "))} ;;`;
    })
    .join("\n");
}

/** For each command: what follows each flag that has choices, then what follows anything else. */
function branchesOf(
  commands: readonly Completion[],
): { name: string; flag?: string; words: readonly string[]; takesSession?: boolean }[] {
  return commands.flatMap(({ name, words, takesSession, flags }) => [
    ...flags
      .filter(({ choices }) => choices.length > 0)
      .map(({ flag, choices }) => ({ name, flag: `--${flag}`, words: choices })),
    { name, takesSession, words: [...words, ...flags.map(({ flag }) => `--${flag}`)] },
  ]);
}
