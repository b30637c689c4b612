import { type Run, run } from "../system/run.ts";

const LIMIT_MS = 5000;

/** Plays one of the system's own sounds, with the first player that works. It never throws. */
export async function playSound(
  urgent: boolean,
  platform: NodeJS.Platform = process.platform,
  play: Run = run,
): Promise<void> {
  for (const command of players(urgent, platform)) {
    const { ok, code, missing } = await play(command, { timeoutMs: LIMIT_MS });
    // One that ran out of time may have been heard.
    if (ok || (code === null && !missing)) return;
  }
}

function players(urgent: boolean, platform: NodeJS.Platform): string[][] {
  if (platform === "darwin")
    return [["afplay", `/System/Library/Sounds/${urgent ? "Ping" : "Glass"}.aiff`]];
  if (platform === "win32") {
    // Play returns at once, and the sound ends with the process.
    const script = `[System.Media.SystemSounds]::${urgent ? "Exclamation" : "Asterisk"}.Play(); Start-Sleep -Seconds 2`;
    return [["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script]];
  }
  const name = urgent ? "message-new-instant" : "complete";
  const file = `/usr/share/sounds/freedesktop/stereo/${name}.oga`;
  return [
    ["canberra-gtk-play", "--id", name],
    ["paplay", file],
    ["pw-play", file],
    ["ffplay", "-nodisp", "-autoexit", "-loglevel", "quiet", file],
  ];
}
