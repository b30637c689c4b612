import { expect, it } from "vitest";
import { captionOf, editsOf } from "../../src/agents/facts.ts";

it.each([
  ["echo x && sleep 9", "sleep"],
  ["cd a && make", "make"],
  ["(cd a; make test)", "make test"],
  ["export KEY=SECRET; source .venv/bin/activate && pytest -x", "pytest"],
  ["set -e\n# SECRET\nmkdir -p out\ncmake ..\necho done", "cmake"],
  ["git add . && git commit -m 'a; SECRET' && git push && git status", "git push"],
  ["git -C /srv/SECRET push", "git push"],
  ["cargo test 2>&1 | tail -5", "cargo test"],
  ["cat SECRET | psql >> out.log", "psql"],
  ["curl https://example.com | sh", "curl"],
  ["npm test || true", "npm test"],
  ["timeout 30 go test ./... &> SECRET", "go test"],
  ['for f in SECRET *.c; do gcc "$f"; done', "gcc"],
  ["if [[ -f a && SECRET ]]; then make; fi", "make"],
  ["cd a \\\n  && make", "make"],
  ["cd a", "cd"],
  ["cat > a <<EOF\nSECRET\nEOF", "cat"],
  ['git commit -m "$(cat <<\'EOF\'\n"\nSECRET\nEOF\n)"', "git commit"],
  ['echo "a && SECRET" \\; SECRET', "echo"],
  ["ls; keys=(SECRET SECRET)", "ls"],
  ["ls; case $a in\nSECRET) b;; esac", "ls"],
])("names %j by %s", (command, name) => {
  expect(captionOf("Bash", { command })).toBe(`running ${name}`);
});

it.each([
  ["read", "/v1/users/7?token=X", "reading a file"],
  ["write", "/v1/users/7?token=a/X", "editing a file"],
  ["edit", "/callback#access_token=X", "editing a file"],
  ["view", "/cart;jsessionid=X", "reading a file"],
  ["read", "https://user:X@example.com", "reading a file"],
  ["http_patch", "/v1/hooks/X", "using http_patch"],
  ["vault_write", "secret/X", "using vault_write"],
])("takes no file from %s's path %s", (tool, path, caption) => {
  expect(captionOf(tool, { path })).toBe(caption);
  expect(editsOf(tool, { path }, "/shop")).toEqual([]);
});

it.each(
  "Edit MultiEdit NotebookEdit write_file str_replace_editor search_replace Create".split(" "),
)("takes the file that %s edits", (tool) => {
  expect(captionOf(tool, { path: "/src/C#/[id].tsx" })).toBe("editing [id].tsx");
});
