import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { userHome } from "../../src/platform/paths.ts";
import { readText } from "../../src/system/files.ts";
import { escapeBatch, quotePowerShell } from "../../src/system/quote.ts";
import { launch, type System, succeed } from "./system.ts";

const RUN_KEY = "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run";
const POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"];
const GIT_BASH = join(process.env.ProgramFiles ?? "", "Git", "bin", "bash.exe");

const inPowerShell = (assemblies: string, script: string): Promise<string> =>
  succeed([...POWERSHELL, `Add-Type -AssemblyName ${assemblies}; ${script}`]);

/** A line for cmd goes through a file, where no other program's quoting touches it. */
function batchFile(line: string): string {
  const file = join(mkdtempSync(join(tmpdir(), "beckon-smoke-")), "line.cmd");
  writeFileSync(file, `@${line}\r\n`);
  return file;
}

function opener(terminal: string): System["terminals"][string] {
  return async (command, file) => {
    const quote = (word: string) => `"${escapeBatch(word, userHome())}"`;
    const line = `${command.map(quote).join(" ")} >${quote(file)}`;
    launch([terminal, "cmd.exe", "/d", "/c", batchFile(line)]);
  };
}

export const windows: System = {
  async logIn() {
    // `reg query` would print the value in the console's code page, which loses letters.
    const file = join(mkdtempSync(join(tmpdir(), "beckon-smoke-")), "run.reg");
    await succeed(["reg.exe", "export", RUN_KEY, file, "/y"]);
    const value = JSON.parse(/^"Beckon"=(".*")/m.exec(readText(file))?.[1] ?? "");
    launch(["cmd.exe", "/d", "/c", batchFile(escapeBatch(value, userHome()))]);
  },
  shells: [
    ["cmd.exe", "/d", "/s", "/c"],
    POWERSHELL,
    ["pwsh.exe", ...POWERSHELL.slice(1)],
    [GIT_BASH, "-c"],
  ],
  iconText: () =>
    inPowerShell(
      "UIAutomationClient, UIAutomationTypes",
      `$all = [Windows.Automation.Condition]::TrueCondition
      [Windows.Automation.AutomationElement]::RootElement.FindAll('Children', $all) |
        Where-Object { $_.Current.ClassName -eq 'Shell_TrayWnd' } |
        ForEach-Object { $_.FindAll('Descendants', $all) } |
        ForEach-Object { $_.Current.Name } | Where-Object { $_ -match 'Beckon|need' }`,
    ),
  terminals: { conhost: opener("conhost.exe"), "Windows Terminal": opener("wt.exe") },
  pressKey: () =>
    inPowerShell("System.Windows.Forms", "[Windows.Forms.SendKeys]::SendWait('{F15}')"),
  screenshot: (file) =>
    inPowerShell(
      "System.Windows.Forms, System.Drawing",
      `$size = [Windows.Forms.Screen]::PrimaryScreen.Bounds.Size
      $image = New-Object Drawing.Bitmap $size.Width, $size.Height
      [Drawing.Graphics]::FromImage($image).CopyFromScreen(0, 0, 0, 0, $size)
      $image.Save(${quotePowerShell(file)})`,
    ),
  // Nothing is published about the runner's taskbar and toasts.
  unsure: ["icon", "notification", "Windows Terminal"],
};
