import { expect, it } from "vitest";
import { captionOf, editsOf } from "../../src/agents/facts.ts";
import { safeArguments } from "../../src/agents/safe-arguments.ts";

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

it.each([
  ["git commit -m @'\nit's done\nSECRET\nisn't it\n'@", "git commit"],
  ['git commit -m @"\nsay "hi\nSECRET\nthere" ok\n"@', "git commit"],
  ["@'\nit's\nSECRET\n'@ | Set-Content a", "a command"],
  ['copy "C:\\shop\\" "a; SECRET ; b"', "copy"],
  ["echo “a; SECRET ”", "echo"],
  ["echo a <# b\nSECRET\n#>", "echo"],
  ["$keys = @{\nSECRET = 1\n}", "a command"],
  ["switch ($a) {\nSECRET { b }\n}", "switch"],
  ["echo a ^& SECRET", "echo"],
  ["curl --% a; SECRET", "curl"],
  ["set KEY=a;SECRET", "set"],
])("names only the program of %j, whose quoting may be another shell's", (command, name) => {
  expect(captionOf("Bash", { command })).toBe(`running ${name}`);
});

it.each([
  ["npm run build", "running npm run build"],
  ["npm run SECRET", "running npm"],
  ["cargo run SECRET", "running cargo run"],
  ["uv run pytest -k SECRET", "running pytest"],
  ["npx vitest run", "running vitest"],
  ["uv run --with SECRET a", "running uv run"],
  ["sed -n 1,80p SECRET", "reading a file"],
  ["cd a && cat SECRET | head", "reading a file"],
  ["sed -i s/a/SECRET/ b", "editing a file"],
  ["cat > a <<EOF\nSECRET\nEOF", "editing a file"],
  ["rg -n SECRET src | head", "searching"],
  ["grep -q a b && make", "running make"],
])("says of `%s` “%s”, also through a plugin", (command, caption) => {
  expect(captionOf("exec_command", { cmd: command })).toBe(caption);
  expect(captionOf("bash", safeArguments({ command }))).toBe(caption);
});

it.each([
  ["TaskUpdate", "planning"],
  ["TaskCreate", "planning"],
  ["Task", "running a subagent"],
  ["write_stdin", "waiting for a command"],
  ["read_bash", "waiting for a command"],
  ["AskUserQuestion", "asking a question"],
  ["run_shell_command", "running a command"],
  ["WebSearch", "browsing the web"],
  ["mask_values", "using mask_values"],
  ["add_listener", "using add_listener"],
  ["execute_sql", "using execute_sql"],
  ["constructor", "using constructor"],
])("knows the tool %s by its whole name", (tool, caption) => {
  expect(captionOf(tool, {})).toBe(caption);
});
