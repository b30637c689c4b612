# Sourced by each runner. It runs the runner again in a world of its own: loopback as the only
# network, no other process in sight, an empty home and no inherited variable but BECKON_TEST_*, CI
# and NO_COLOR. The tree from ../setup lies read-only over /usr, /etc and /var/lib, and /tmp and /run are
# empty. Whatever the command starts ends with it.
#
# The desktop fills one 1280x800 X screen. The command finds `bun` on its PATH, and:
#   shot FILE.png [WxH+X+Y]   a screenshot, or a part of one
#   hand ARG...               xdotool on that screen: hand mousemove 1200 16 click 1
# DESKTOP_DIR holds the logs.
set -eu
name=$(basename "$0")
cache=${BECKON_TEST_DESKTOPS:-/var/tmp/beckon-desktops}
project=$(cd "$(dirname "$0")/../../.." && pwd)
screen=:70
[ $# -gt 0 ] || { echo "usage: $0 COMMAND [ARG...]" >&2; exit 2; }

if [ $$ != 1 ] || [ -z "${DESKTOP_DIR:-}" ]; then
  if [ ! -e "$cache/desktops/.ready-$name" ]; then
    echo "Run test/desktops/setup $name first." >&2
    exit 127
  fi
  home=$(mktemp -d /var/tmp/home-XXXXXX)
  passed=("CI=${CI:-}" "NO_COLOR=${NO_COLOR:-}")
  for variable in "${!BECKON_TEST_@}"; do passed+=("$variable=${!variable}"); done
  # It runs in the background, so that this script handles a signal at once.
  env -i --default-signal=INT,QUIT "${passed[@]}" HOME="$home" USER=root SHELL=/bin/bash \
    LANG=C.UTF-8 DESKTOP_DIR=/run/desktop BECKON_PROCESS_ROOT=1 \
    PATH="/run/desktop/bin:/usr/sbin:/usr/bin:/sbin:/bin" \
    unshare --mount --net --ipc --pid --fork --kill-child --mount-proc bash "$0" "$@" <&0 &
  world=$!
  trap 'kill -KILL $world 2>/dev/null && wait $world 2>/dev/null && :; rm -rf "$home"' EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM HUP
  wait $world
  exit
fi

# start PROGRAM ARG... runs it in the background, with a log of its own.
start() { setsid "$@" </dev/null >>"$DESKTOP_DIR/${1##*/}.log" 2>&1 & }

# await WHAT TEST... polls for three minutes, since a desktop starts slowly on a busy machine.
await() {
  local end=$((SECONDS + 180))
  while ((SECONDS < end)); do
    "${@:2}" >/dev/null 2>&1 && return
    sleep 0.3
  done
  echo "$name: $1 did not start" >&2
  tail -n 15 "$DESKTOP_DIR"/*.log >&2
  exit 1
}

is_on_bus() {
  dbus-send --session --print-reply --dest=org.freedesktop.DBus / \
    org.freedesktop.DBus.NameHasOwner "string:$1" | grep -q true
}

# add_tool NAME SCRIPT puts a command on the PATH.
add_tool() {
  printf '#!/bin/bash\n%s\n' "$2" >"$DESKTOP_DIR/bin/$1"
  chmod +x "$DESKTOP_DIR/bin/$1"
}

# The system bus is an empty stand-in: there is no logind.
start_buses() {
  start dbus-daemon --session --nofork --address=unix:path=/run/dbus/system_bus_socket
  start dbus-daemon --session --nofork --address="$DBUS_SESSION_BUS_ADDRESS"
  await "the session bus" is_on_bus org.freedesktop.DBus
}

for folder in var/lib var/cache etc usr; do
  mount --bind -o ro "$cache/desktops/$folder" "/$folder"
done
hash -r
ip link set lo up
# A project under /tmp would be hidden by the next mounts, so it is mounted again afterwards.
exec 8<"$project"
for folder in /run /dev/shm /var/lib/xkb /tmp; do mount -t tmpfs tmpfs "$folder"; done
if [ ! -d "$project" ]; then
  mkdir -p "$project"
  mount --no-canonicalize --bind /proc/self/fd/8 "$project"
fi
exec 8<&-

export XDG_RUNTIME_DIR=/run/user/0 NO_AT_BRIDGE=1 GTK_A11Y=none GIO_USE_VFS=local
export DBUS_SESSION_BUS_ADDRESS=unix:path=$XDG_RUNTIME_DIR/bus
mkdir -p "$DESKTOP_DIR/bin" /run/dbus "$HOME/.config"
mkdir -p -m 700 "$XDG_RUNTIME_DIR"
mkdir -m 1777 /tmp/.X11-unix

ln -s "$project/node_modules/.bin/bun" "$DESKTOP_DIR/bin/bun"
add_tool shot "DISPLAY=$screen "'exec import -window root -depth 8 ${2:+-crop "$2" +repage} "$1"'
add_tool hand "DISPLAY=$screen exec xdotool \"\$@\""
start Xvfb $screen -screen 0 1280x800x24 -nolisten tcp -noreset
await "the X server" hand getmouselocation
