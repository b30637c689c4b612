import type { Terminal } from "../layers.ts";
import { scripted } from "./applescript.ts";

export const iterm2: Terminal = {
  process: /^(iTerm2$|iTermServer)/,
  app: /^com\.googlecode\.iterm2$/,
  claims: (env) => env.TERM_PROGRAM === "iTerm.app",
  ...scripted("iTerm2", {
    bundle: "com.googlecode.iterm2",
    list: `set keyed to ""
try
  set keyed to id of current session of current window
end try
repeat with w in windows
  repeat with t in tabs of w
    repeat with s in sessions of t
      my row(id of s, tty of s, (id of s) is keyed, name of s)
    end repeat
  end repeat
end repeat`,
    select: `repeat with windowId in (get id of every window)
  set w to window id (contents of windowId)
  repeat with t in tabs of w
    repeat with s in sessions of t
      if (id of s) is wanted then
        select s
        select t
        set miniaturized of w to false
        select w
        activate
        return true
      end if
    end repeat
  end repeat
end repeat`,
  }),
};
