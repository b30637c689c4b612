import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Beckon, eventually, tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";

/** No login manager runs here, so this stands in: it runs the command, and a file is its lock. */
const INHIBIT = `#!/bin/sh
while [ "\${1#-}" != "$1" ]; do shift; done
touch "$0.held"; "$@"; rm "$0.held"
`;

async function start(settings, script = INHIBIT) {
  const bin = tempFolder();
  for (const name of ["systemd-inhibit", "caffeinate"])
    fs.writeFileSync(join(bin, name), script, { mode: 0o755 });
  const beckon = new Beckon({ PATH: `${bin}:${process.env.PATH}`, XDG_CURRENT_DESKTOP: "" });
  await beckon.configure(settings).start();
  const isHeld = () => fs.readdirSync(bin).some((name) => name.endsWith(".held"));
  return {
    beckon,
    report: (state) => beckon.post("/hooks/custom", { session: "a", state }),
    becomes: (held) => eventually(() => expect(isHeld()).toBe(held)),
  };
}

describeWith({ sh: "dash" }, "keepAwake", () => {
  it("holds while an agent works, and lets go at a finish, by the setting and at a kill", async () => {
    const { beckon, report, becomes } = await start({ keepAwake: true });
    const endings = [
      () => report("background"),
      () => beckon.configure({ keepAwake: false }),
      () => beckon.stop("SIGKILL"),
    ];
    for (const end of endings) {
      beckon.configure({ keepAwake: true });
      await report("working");
      await becomes(true);
      await end();
      await becomes(false);
    }
  });

  it("tells doctor when the system refuses", async () => {
    const { beckon, report } = await start({ keepAwake: true }, "#!/bin/sh\nexit 1\n");
    await report("working");
    await eventually(async () => {
      const { health } = await (await beckon.request("/v1/health")).json();
      expect(health).toContainEqual(expect.objectContaining({ part: "keep awake", ok: false }));
    });
  });
});
