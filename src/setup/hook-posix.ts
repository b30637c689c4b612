import { ANCESTORS_HEADER, ENV_HEADER, FORWARDED_VARIABLES, PID_HEADER } from "../http/headers.ts";
import { SOCKET_FILE } from "../platform/paths.ts";

/** `hook AGENT [EVENT]` for any POSIX sh. Agents wait for it, so it starts no program but curl. */
export const POSIX_HOOK = `#!/bin/sh
# Posts an agent's event to Beckon: hook AGENT [EVENT], with the payload on stdin.
# Beckon rewrites this file when it starts.
exec >/dev/null 2>&1
case $0 in */*) CDPATH= cd "\${0%/*}" || exit 0 ;; esac
[ -f endpoint.json ] || exit 0
endpoint=
while read -r line || [ -n "$line" ]; do endpoint=$endpoint$line line=; done <endpoint.json

field() { value=\${endpoint#*\\""$1"\\":}; value=\${value#*\\"}; value=\${value%%\\"*}; }
pid=\${endpoint#*\\"pid\\":}; pid=\${pid# }; pid=\${pid%%[!0-9]*}
route=/hooks/$1\${2:+/$2}

# The socket is named from this folder, since its full path may be too long for a socket's name.
# On a host that reports through a tunnel, endpoint.json names another.
socket=${SOCKET_FILE}
[ -e "$socket" ] || case $endpoint in
*\\"socket\\":*) field socket; socket=$value ;;
*) socket= ;;
esac

if [ -n "$socket" ]; then
  # In a sandbox all of these files may seem to be another user's.
  [ -S "$socket" ] && { [ -O "$socket" ] || [ ! -O endpoint.json ]; } || exit 0
  set -- --unix-socket "$socket" "http://localhost$route"
else
  # This watcher has no socket. Once it has ended, its port may be someone else's.
  [ "$pid" -gt 0 ] && kill -0 "$pid" || exit 0
  [ -O "/proc/$pid" ] || [ ! -e "/proc/$pid" ] || exit 0
  field url
  case \${value#http://127.0.0.1:} in '' | *[!0-9]*) exit 0 ;; esac
  set -- "$value$route"
fi

# The ancestors up to the first that is no shell, each with its start time. That finds the agent
# also from a sandbox with pids of its own, and after the shells have ended.
ancestors=
describe() {
  read -r stat <"/proc/$1/stat" || return
  set -- "$1" \${stat##*) }
  [ "$1" = self ] || ancestors="$ancestors $1:\${21}"
  case $stat in *'sh) '*) describe "$3" ;; *) [ "$1" != self ] || describe "$3" ;; esac
}
[ ! -r /proc/self/stat ] || describe self

field token
headers="authorization: Bearer $value
content-type: application/json
expect:
${PID_HEADER}: $PPID
${ANCESTORS_HEADER}:$ancestors"
forward() {
  case $2 in '' | *[[:cntrl:]]*) return ;; esac
  [ \${#2} -gt 1024 ] || headers="$headers
${ENV_HEADER}$1: $2"
}
${FORWARDED_VARIABLES.map((name) => `forward ${name} "$${name}"`).join("\n")}

# The headers go through a descriptor, since other users can read a command line.
# The time limit covers reading stdin with -T, and would not with --data-binary.
post() {
  LC_ALL=C curl -q -s -g -m 1.5 --noproxy '*' -X POST -T - -H @/dev/fd/3 "$@" 3<<END
$headers
END
}

# Once a watcher has timed out, no agent waits for it until it has answered again.
hung=
[ -f hung ] && read -r hung <hung
if [ "$hung" = "pid $pid" ]; then
  exec 4<&0
  { post "$@" <&4 && echo >hung; } &
else
  post "$@"
  [ $? != 28 ] || { umask 077; echo "pid $pid" >hung; }
fi
exit 0
`;
