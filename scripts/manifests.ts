// Writes a Homebrew formula and a Scoop manifest beside the built files:
// bun scripts/manifests.ts FOLDER REPOSITORY_URL
import { join } from "node:path";
import { description, license, version } from "../package.json";

const [folder, homepage] = process.argv.slice(2);
if (!folder || !homepage || !/^https:\/\/[\w./-]+$/.test(homepage)) {
  console.error("Give the folder of the built files, and the repository's https address.");
  process.exit(2);
}

const download = async (name: string): Promise<{ url: string; hash: string }> => ({
  url: `${homepage}/releases/download/v${version}/${name}`,
  hash: Bun.CryptoHasher.hash("sha256", await Bun.file(join(folder, name)).bytes(), "hex"),
});

async function onSystem(block: string, target: string): Promise<string> {
  const arm = await download(`beckon-${target}-arm64`);
  const intel = await download(`beckon-${target}-x64`);
  return `  ${block} do
    on_arm do
      url "${arm.url}"
      sha256 "${arm.hash}"
    end
    on_intel do
      url "${intel.url}"
      sha256 "${intel.hash}"
    end
  end`;
}

const NEXT_STEP = "Run `beckon install`, now and after each upgrade.";

const formula = `class Beckon < Formula
  desc "${description.replace(/^A t(.*)\.$/, "T$1")}"
  homepage "${homepage}"
  version "${version}"
  license "${license}"

${await onSystem("on_macos", "darwin")}

${await onSystem("on_linux", "linux")}

  def install
    bin.install Dir["beckon-*"].first => "beckon"
  end

  def caveats
    "${NEXT_STEP}"
  end

  test do
    assert_equal version.to_s, shell_output("#{bin}/beckon --version").strip
  end
end
`;

const windows = await download("beckon-windows-x64.exe");
const scoop = {
  version,
  description,
  homepage,
  license,
  // Scoop saves the file under the name after "#/".
  architecture: { "64bit": { url: `${windows.url}#/beckon.exe`, hash: windows.hash } },
  bin: "beckon.exe",
  notes: `${NEXT_STEP} Scoop updates no program that runs, so \`beckon stop\` comes first.`,
};

await Bun.write(join(folder, "beckon.rb"), formula);
await Bun.write(join(folder, "beckon.json"), `${JSON.stringify(scoop, null, 2)}\n`);
