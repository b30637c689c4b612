import { plain } from "../sessions/words.ts";
import { type Run, type RunOptions, run } from "../system/run.ts";

const LIMIT_MS = 20_000;
const WINDOWS_VOICE =
  "Add-Type -AssemblyName System.Speech; (New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak($env:BECKON_SPEECH)";

let queue = Promise.resolve();
let newest: object | undefined;

/** Says the text in the system's voice. Texts never overlap, and of those that wait only the newest is said. It never throws. */
export function speak(
  text: string,
  platform: NodeJS.Platform = process.platform,
  say: Run = run,
): Promise<void> {
  // `say` and espeak take [[…]] as commands, and speech-dispatcher takes <…> as markup.
  const words = plain(text.replace(/[[\]<>]/g, " "), 200);
  const turn = {};
  newest = turn;
  queue = queue.then(async () => {
    if (newest !== turn || !words) return;
    for (const [command, options] of voices(words, platform)) {
      const { ok, code, missing } = await say(command, { ...options, timeoutMs: LIMIT_MS });
      if (ok || (code === null && !missing)) return;
    }
  });
  return queue;
}

function voices(words: string, platform: NodeJS.Platform): [string[], RunOptions][] {
  if (platform === "darwin") return [[["say", "-f", "-"], { input: words }]];
  if (platform === "win32") {
    return [
      [
        ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", WINDOWS_VOICE],
        { env: { BECKON_SPEECH: words } },
      ],
    ];
  }
  return [
    [["spd-say", "--wait", "--", words], {}],
    [["espeak-ng", "--stdin"], { input: words }],
    [["espeak", "--stdin"], { input: words }],
  ];
}
