// Drives a real Beckon from outside, in a throwaway home. All it starts ends with the test.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished, vi } from "vitest";
import { removeFolder, withoutWineNoise } from "./systems.ts";

export const ENTRY = resolve(import.meta.dirname, "../../bin/beckon.js");

export function tempFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "beckon-")));
  onTestFinished(() => removeFolder(folder));
  return folder;
}

/** Waits until `check` stops throwing. */
export const eventually = (check, timeout = 15_000) => vi.waitFor(check, { timeout, interval: 50 });

export class Beckon {
  /** `command` stands in for `bun bin/beckon.js`, to try a packaged build. */
  constructor(env = {}, command = [process.execPath, ENTRY]) {
    this.command = command;
    this.home = env.HOME ?? tempFolder();
    this.env = {
      ...process.env,
      HOME: this.home,
      USERPROFILE: this.home,
      BECKON_HOME: join(this.home, ".beckon"),
      ...env,
    };
    onTestFinished(() => this.stop("SIGKILL"));
  }

  get endpoint() {
    return JSON.parse(fs.readFileSync(join(this.env.BECKON_HOME, "endpoint.json"), "utf8"));
  }

  /** Writes a file under the home folder; anything but text or bytes as JSON. */
  write(path, content) {
    const full = resolve(this.home, path);
    fs.mkdirSync(dirname(full), { recursive: true });
    fs.writeFileSync(
      full,
      typeof content === "string" || content instanceof Uint8Array
        ? content
        : JSON.stringify(content),
    );
    return full;
  }

  configure(settings) {
    this.write(join(this.env.BECKON_HOME, "config.json"), settings);
    return this;
  }

  spawn(args, options = {}) {
    return Bun.spawn([...this.command, ...args], {
      env: this.env,
      cwd: this.home,
      stdout: "pipe",
      stderr: "pipe",
      ...options,
    });
  }

  async run(...args) {
    const child = this.spawn(args);
    const [stdout, stderr, code] = await Promise.all([
      child.stdout.text(),
      child.stderr.text(),
      child.exited,
    ]);
    return { code, stdout, stderr: withoutWineNoise(stderr) };
  }

  async start(flags = ["--no-tray"]) {
    this.process = this.spawn(["start", ...flags]);
    this.output = Promise.all([this.process.stdout.text(), this.process.stderr.text()]).then(
      (texts) => texts.join(""),
    );
    await eventually(async () => {
      if (this.process.exitCode !== null) throw new Error(`Beckon exited: ${await this.output}`);
      if (!this.isWatcher(this.endpoint.pid)) throw new Error("Beckon is not up yet");
    });
    return this;
  }

  isWatcher(pid) {
    return pid === this.process.pid;
  }

  async stop(signal = "SIGTERM") {
    this.process?.kill(signal);
    await this.process?.exited;
  }

  request(path, init = {}) {
    const { url, token } = this.endpoint;
    return fetch(url + path, {
      // A connection that is kept could be used just as the watcher closes it for being idle.
      keepalive: false,
      ...init,
      headers: { authorization: `Bearer ${token}`, ...init.headers },
    });
  }

  post(path, body = {}, headers = {}) {
    return this.request(path, { method: "POST", body: JSON.stringify(body), headers });
  }

  async snapshot() {
    return (await this.request("/v1/sessions")).json();
  }

  async rows() {
    return (await this.snapshot()).sessions;
  }
}
