# Read by beckon.js when sh runs it: finds Bun, and starts it without the current folder's .env
# and bunfig.toml.
# shellcheck shell=sh disable=SC2154
bin=${entry%/*}
launch() {
  bun=$1
  shift
  exec "$bun" --no-env-file --config="$bin/bunfig.toml" "$entry" "$@"
}

# The bun package holds two stubs until its install script has made them links to one program.
for modules in "$bin/../node_modules" "$bin/../.."; do
  folder=$modules/bun/bin
  # shellcheck disable=SC3013
  [ "$folder/bun.exe" -ef "$folder/bunx.exe" ] && launch "$folder/bun.exe" "$@"
done
command -v bun >/dev/null && launch bun "$@"
command -v node >/dev/null && exec node "$entry" "$@"
echo "Beckon needs Bun or Node, and neither is on PATH." >&2
exit 1
