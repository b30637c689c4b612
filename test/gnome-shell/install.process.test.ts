import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { newcomer } from "../setup/support.ts";
import { tempFolder } from "../support/beckon.ts";
import { describeWith } from "../support/needs.ts";

const UUID = "beckon@beckon-tray";
/** The keys of GNOME Shell's schema that Beckon uses. */
const SCHEMA = `<schemalist><schema id="org.gnome.shell" path="/org/gnome/shell/">
  <key name="enabled-extensions" type="as"><default>[]</default></key>
  <key name="disabled-extensions" type="as"><default>[]</default></key>
  <key name="disable-user-extensions" type="b"><default>false</default></key>
</schema></schemalist>`;

function onGnome(env = {}) {
  const schemas = tempFolder();
  fs.writeFileSync(join(schemas, "shell.gschema.xml"), SCHEMA);
  Bun.spawnSync(["glib-compile-schemas", schemas]);
  const beckon = newcomer(
    {},
    {
      XDG_CURRENT_DESKTOP: "ubuntu:GNOME",
      GSETTINGS_BACKEND: "keyfile",
      GSETTINGS_SCHEMA_DIR: schemas,
      ...env,
    },
  );
  const gsettings = (verb, ...words) =>
    `${Bun.spawnSync(["gsettings", verb, "org.gnome.shell", ...words], { env: beckon.env }).stdout}`;
  return {
    beckon,
    gsettings,
    code: join(beckon.home, ".local/share/gnome-shell/extensions", UUID, "extension.js"),
    install: async (...flags) =>
      (await beckon.run("install", "claude", "--yes", "--no-login", ...flags)).stdout,
  };
}

describeWith({ gsettings: "libglib2.0-bin" }, "the GNOME extension", () => {
  it("is enabled beside the user's others, and leaves them as they were", async () => {
    const { beckon, gsettings, code, install } = onGnome();
    const others = `'dash@example.com', "zoë's, too@example.com"`;
    gsettings("set", "enabled-extensions", `[${others}]`);
    gsettings("set", "disabled-extensions", `['${UUID}']`);
    const before = gsettings("get", "enabled-extensions");

    expect(await install()).toContain("Log out and in again");
    expect(gsettings("get", "enabled-extensions")).toBe(before.replace("]", `, '${UUID}']`));
    expect(gsettings("get", "disabled-extensions")).not.toContain(UUID);
    expect(await install()).not.toContain("Log out");

    await beckon.run("uninstall", "--yes");
    expect(gsettings("get", "enabled-extensions")).toBe(before);
    expect(fs.existsSync(join(code, ".."))).toBe(false);
  });

  it("is brought up to date, and stays off if the user has switched it off", async () => {
    const { gsettings, code, install } = onGnome();
    await install();
    const current = fs.readFileSync(code, "utf8");
    fs.writeFileSync(code, "// An older version");
    gsettings("set", "enabled-extensions", "[]");
    expect(await install()).toContain("new version");
    expect(fs.readFileSync(code, "utf8")).toBe(current);
    expect(gsettings("get", "enabled-extensions")).not.toContain(UUID);
  });

  it("says what is left to do when it cannot be switched on", async () => {
    const forgetful = onGnome({ GSETTINGS_BACKEND: "memory" });
    expect(await forgetful.install()).toContain(`gnome-extensions enable ${UUID}`);
    const allOff = onGnome();
    allOff.gsettings("set", "disable-user-extensions", "true");
    expect(await allOff.install()).toContain("Extensions are switched off");
  });

  it.each([
    ["in a dry run", "GNOME", ["--dry-run"]],
    ["on Plasma", "KDE", []],
    ["on Budgie, which names GNOME too", "Budgie:GNOME", []],
  ])("is not written %s", async (_, desktop, flags) => {
    const { code, install } = onGnome({ XDG_CURRENT_DESKTOP: desktop });
    await install(...flags);
    expect(fs.existsSync(code)).toBe(false);
  });
});
