import { describe, expect, it, vi } from "vitest";
import { playSound } from "../../src/notify/sound.ts";
import { speak } from "../../src/notify/speech.ts";
import { linux } from "../../src/platform/linux.ts";
import { macos } from "../../src/platform/macos.ts";
import { windows } from "../../src/platform/windows.ts";
import { run } from "../../src/system/run.ts";
import { describeWith } from "../support/needs.ts";

const OK = { ok: true, code: 0, missing: false };
const MISSING = { ok: false, code: null, missing: true };
const FAILED = { ok: false, code: 1, missing: false };
const LATE = { ok: false, code: null, missing: false };
const answering = (...results) => vi.fn(async () => results.shift() ?? OK);
const programs = (fake) => fake.mock.calls.map(([command]) => command[0]);

describe("sound", () => {
  it("goes on to the next player until one works", async () => {
    const play = answering(MISSING, FAILED);
    await playSound(true, linux, play);
    expect(programs(play)).toEqual(["canberra-gtk-play", "paplay", "pw-play"]);
  });

  it("starts no player on macOS, where it would be heard during a Focus", async () => {
    const play = answering();
    await playSound(true, macos, play);
    expect(play).not.toHaveBeenCalled();
  });

  it("is not played again after a player that hung", async () => {
    const play = answering(LATE);
    await playSound(true, linux, play);
    expect(play).toHaveBeenCalledOnce();
  });

  it.each([
    [linux, "message-new-instant", "complete"],
    [windows, "::Exclamation.Play()", "::Asterisk.Play()"],
  ])("differs for a wait and a finish on $0.name", async (platform, urgent, calm) => {
    const play = answering();
    await playSound(true, platform, play);
    await playSound(false, platform, play);
    expect(play.mock.calls.map(([command]) => command.at(-1))).toEqual([
      expect.stringContaining(urgent),
      expect.stringContaining(calm),
    ]);
  });
});

describe("speech", () => {
  const NASTY = "-o x '$(id)' [[volm 0]]";
  const SAID = "-o x '$(id)'   volm 0";

  it.each([
    [linux, ["spd-say", "--wait", "--", SAID], {}],
    [macos, ["say", "-f", "-"], { input: SAID }],
    [
      windows,
      expect.arrayContaining([expect.stringMatching(/Speak\(\$env:BECKON_SPEECH\)$/)]),
      { env: { BECKON_SPEECH: SAID } },
    ],
  ])("passes a name as text on $0.name", async (platform, command, options) => {
    const say = answering();
    await speak(NASTY, platform, say);
    expect(say.mock.calls).toEqual([[command, expect.objectContaining(options)]]);
  });

  it("finishes one text, then says only the newest that waited", async () => {
    const first = Promise.withResolvers();
    const say = answering(first.promise);
    speak("one", macos, say);
    await vi.waitFor(() => expect(say).toHaveBeenCalled());
    speak("two", macos, say);
    const last = speak("three", macos, say);
    first.resolve(OK);
    await last;
    expect(say.mock.calls.map(([, { input }]) => input)).toEqual(["one", "three"]);
  });
});

describeWith({ "espeak-ng": "espeak-ng" }, "speech through espeak-ng", () => {
  it("pronounces the announcement, a leading dash included", async () => {
    let heard = "";
    // The same command, printing its phonemes in place of using a loudspeaker.
    const transcribe = async (command, options) => {
      if (command[0] !== "espeak-ng") return MISSING;
      const result = await run([...command, "-q", "-x"], options);
      heard = result.stdout;
      return result;
    };
    await speak("--version 214, shop, needs permission", linux, transcribe);
    expect(heard).toMatch(/v'3:.*S'0p.*p3m'IS@n/s);
  });
});
