# Read by beckon.js when sh runs it: finds Bun, and starts it without the current folder's .env
# and bunfig.toml.
# shellcheck shell=sh disable=SC2154
bin=${entry%/*}
launch() {
  bun=$1
  shift
  exec "$bun" --no-env-file --config="$bin/bunfig.toml" "$entry" "$@"
}

# Some installers fetch Bun for both of Linux's C libraries. Only glibc has ld.so.conf.
libc=
for loader in /lib/ld-musl-*; do [ -e "$loader" ] && [ ! -e /etc/ld.so.conf ] && libc=-musl; done

for modules in "$bin/../node_modules" "$bin/../.."; do
  for program in "$modules"/@oven/bun-*64$libc/bin/bun; do
    [ -x "$program" ] && launch "$program" "$@"
  done
  # In a checkout, the bun package has moved the program here, in place of two stubs.
  folder=$modules/bun/bin
  # shellcheck disable=SC3013
  [ "$folder/bun.exe" -ef "$folder/bunx.exe" ] && launch "$folder/bun.exe" "$@"
done
command -v bun >/dev/null && launch bun "$@"
command -v node >/dev/null && exec node "$entry" "$@"
echo "Beckon needs Bun or Node, and neither is on PATH." >&2
exit 1
