import { join } from "node:path";
import type { Platform } from "./platform.ts";
import { windowsProcesses } from "./windows/processes.ts";

const POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"];
const TOAST_SETTINGS =
  "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Notifications\\Settings";

export const windows: Platform = {
  name: "windows",
  posix: false,
  applicationData: (home, env) => env.APPDATA || join(home, "AppData", "Roaming"),
  reportsAppends: false,
  hasSessionBus: false,
  soundPlayers(urgent) {
    const play = `[System.Media.SystemSounds]::${urgent ? "Exclamation" : "Asterisk"}.Play()`;
    // Play returns at once, and the sound ends with the process.
    return [{ command: [...POWERSHELL, `${play}; Start-Sleep -Seconds 2`] }];
  },
  voices(words) {
    const speak =
      "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak($env:BECKON_SPEECH)";
    const script = `Add-Type -AssemblyName System.Speech; ${speak}`;
    return [{ command: [...POWERSHELL, script], env: { BECKON_SPEECH: words } }];
  },
  keepAwake() {
    const declaration =
      '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);';
    const type = `Add-Type -PassThru -Name Power -MemberDefinition '${declaration}'`;
    // ES_CONTINUOUS with ES_SYSTEM_REQUIRED, which holds for as long as the thread lives.
    const hold = `(${type})::SetThreadExecutionState(${0x8000_0001})`;
    return [...POWERSHELL, `$ErrorActionPreference = 'Stop'; ${hold}; [Console]::In.ReadToEnd()`];
  },
  async doNotDisturb(_, run) {
    const quietHours = await import("./windows/quiet-hours.ts").catch(() => null);
    if (quietHours?.isInQuietHours()) return true;
    const value = "NOC_GLOBAL_SETTING_TOASTS_ENABLED";
    const { stdout } = await run(["reg.exe", "query", TOAST_SETTINGS, "/v", value]);
    return /REG_DWORD\s+0x0\s*$/m.test(stdout);
  },
  processes: windowsProcesses,
  // Its library exists only on Windows.
  hasOpenMenu: async (pid) => (await import("./windows/menus.ts")).hasOpenMenu(pid),
  revealIcon: async (home) => (await import("./windows/taskbar.ts")).revealIcon(home),
  // Unlike `cmd /c start`, this does not take an `&` in the address for the end of the command.
  openers: (url) => [["rundll32.exe", "url.dll,FileProtocolHandler", url]],
};
