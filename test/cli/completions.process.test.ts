// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell code
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeOnPosix, execute } from "../setup/support.ts";
import { Beckon, ENTRY } from "../support/beckon.ts";

/** Each shell's way to list what Tab would offer at the end of $LINE. */
const OFFERS = {
  bash: [
    "bash",
    "-c",
    'source <(beckon completions bash); read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _beckon; echo "${COMPREPLY[@]}"',
  ],
  // zsh completes only inside its line editor, so the two functions that would show the offers print them.
  zsh: [
    "zsh",
    "-fc",
    "autoload compinit; compinit -uD; source <(beckon completions zsh); words=($=LINE); CURRENT=$#words; compadd() { print -- ${(M)@:#$words[-1]*} }; _describe() { compadd ${${(P)2}%%:*} }; $_comps[beckon]",
  ],
  fish: ["fish", "-c", "beckon completions fish | source; complete -C $LINE | cut -f1"],
  powershell: [
    "pwsh",
    "-NoProfile",
    "-Command",
    "beckon completions powershell | Out-String | Invoke-Expression; (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText",
  ],
};

for (const [shell, command] of Object.entries(OFFERS)) {
  describeOnPosix({ [command[0]]: shell }, `completions for ${shell}`, () => {
    it("offers commands, agents, flags, their choices and live sessions", async () => {
      const beckon = await new Beckon({
        POWERSHELL_TELEMETRY_OPTOUT: "1",
        POWERSHELL_UPDATECHECK: "Off",
      }).start();
      await beckon.post("/hooks/custom", { session: "one", state: "working" });
      const number = String((await beckon.rows())[0].number);
      fs.writeFileSync(
        join(beckon.home, "beckon"),
        `#!/bin/sh\nexec '${process.execPath}' '${ENTRY}' "$@"\n`,
        { mode: 0o755 },
      );
      const expected = {
        unins: "uninstall",
        "install claude cod": "codex",
        "install --dry": "--dry-run",
        "status --format way": "waybar",
        [`focus ${number[0]}`]: number,
      };
      for (const [typed, offer] of Object.entries(expected)) {
        const env = {
          ...beckon.env,
          PATH: `${beckon.home}:${process.env.PATH}`,
          LINE: `beckon ${typed}`,
        };
        const { stdout, stderr } = await execute(command, { env });
        expect([stdout.trim(), stderr]).toEqual([offer, ""]);
      }
    }, 60_000);
  });
}

it("calls an unknown shell a wrong call", async () => {
  expect(await new Beckon().run("completions", "constructor")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("bash, zsh"),
  });
});
