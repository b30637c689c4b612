import type { CommandSpec, Option } from "./command.ts";

const flag = (about: string): Option => ({ type: "boolean", about });
const value = (word: string, about: string): Option => ({ type: "string", value: word, about });
const json = flag("Print JSON");
const yes = flag("Do not ask");
const dryRun = flag("Show the change and make none");

const action = (about: string, args = "SESSION"): CommandSpec => ({
  about,
  args,
  options: { json },
  load: () => import("./action.ts"),
});
const visit = (about: string, args?: string): CommandSpec => ({
  about,
  args,
  options: { json },
  load: () => import("./visit.ts"),
});

/** Under their headings, in the order of the help. */
export const COMMAND_GROUPS: Record<string, Record<string, CommandSpec>> = {
  "Set up": {
    install: {
      about: "Add hooks to the named or the detected agents, and start at login",
      args: "[AGENT...]",
      options: {
        "dry-run": dryRun,
        yes,
        "no-login": flag("Add no login item"),
        "status-line": flag("Also read the live cost, where an agent tells it to its status line"),
      },
      load: () => import("./install.ts"),
    },
    uninstall: {
      about: "Take the hooks out again; with no AGENT, all of them and the login item",
      args: "[AGENT...]",
      options: { "dry-run": dryRun, yes },
      load: () => import("./uninstall.ts"),
    },
    start: {
      about: "Run the watcher in the foreground",
      options: {
        "no-tray": flag("Show no icon"),
        detach: flag("Run it in the background, where it outlives this terminal"),
      },
      load: () => import("./start.ts"),
    },
    stop: { about: "End the watcher", load: () => import("./stop.ts") },
    demo: {
      about: "Take a tour with made-up agents",
      options: {
        "no-tray": flag("Show no icon, if the tour starts the watcher"),
        step: value("DURATION", "The time between steps (4s)"),
      },
      load: () => import("./demo.ts"),
    },
    doctor: {
      about: "Check the whole set-up",
      options: {
        json,
        try: flag("Try icon, notification, focus and presence, for a report that is safe to share"),
      },
      load: () => import("./doctor.ts"),
    },
    "stand-in": {
      about: "Play a made-up agent for doctor --try",
      args: "ID",
      internal: true,
      load: () => import("./stand-in.ts"),
    },
    config: {
      about: "Open config.json in your editor; a new one lists every setting",
      options: {
        path: flag("Only print where it is"),
        defaults: flag("Only print the commented list of settings"),
      },
      load: () => import("./config.ts"),
    },
    switch: {
      about: "Show the switches, or turn one on or off",
      args: "[NAME] [on|off]",
      options: { json },
      load: () => import("./switch.ts"),
    },
    remote: {
      about: "Watch another machine's agents, by ssh or COMMAND; with no HOST, list the machines",
      args: "[HOST] [AGENT...] [-- COMMAND...]",
      options: {
        yes,
        "dry-run": dryRun,
        remove: flag("Take all of Beckon off the host, and forget it"),
        "hooks-only": flag("Run nothing there but the hooks, which see less"),
        token: flag("Only make a token, for a container or WSL that posts by itself"),
        "ssh-config": value("FILE", "Use this ssh configuration"),
        json,
      },
      load: () => import("./remote.ts"),
    },
    completions: {
      about: "Print completions for bash, zsh, fish or powershell",
      args: "SHELL",
      load: async () => ({ default: (await import("./completions.ts")).completionsOf(COMMANDS) }),
    },
  },
  "See who waits": {
    status: {
      about: "List the sessions, or print a line for a bar",
      options: {
        json,
        format: {
          ...value("FORMAT", "Print for a prompt or a bar"),
          choices: ["short", "tmux", "waybar", "swiftbar"],
        },
        follow: flag("Print again at each change"),
      },
      load: () => import("./status.ts"),
    },
    open: {
      about: "Show the board in a browser",
      options: { print: flag("Print its address instead") },
      load: () => import("./open.ts"),
    },
    stats: {
      about: "Show how long agents waited on you",
      options: { since: value("DURATION", "How far back (7d)"), json },
      load: () => import("./stats.ts"),
    },
    explain: {
      about: "Show the evidence behind a session's state",
      args: "SESSION",
      options: { json },
      load: () => import("./explain.ts"),
    },
  },
  "Go there": {
    next: visit("Go to the session that has waited longest, then to the following ones"),
    previous: visit("Go to the session before, in the order of `next`"),
    focus: visit("Go to a session", "SESSION"),
    pick: {
      about: "Choose a session by typing, or go to a LINE of --list (- reads it from stdin)",
      args: "[LINE]",
      options: {
        list: flag("Only print a line for each session, for fzf, fuzzel or rofi"),
        preview: flag("Only print the pane of the LINE's session"),
      },
      load: () => import("./pick.ts"),
    },
    back: visit("Return to where you were before the last jump"),
  },
  "Keep the list short": {
    snooze: action("Leave a session out of the count for a while", "SESSION [DURATION]"),
    unsnooze: action("End a snooze"),
    dismiss: {
      ...action("Mark a session as seen; a block that Beckon cannot confirm ends"),
      options: {
        all: { ...flag("Mark every session as seen; blocks still count"), replacesArgs: true },
        json,
      },
    },
    unread: action("Mark a session as unread again"),
    forget: action("Remove a session's row, until its next signal"),
    mute: action("Never announce a session"),
    unmute: action("Announce it again"),
    rename: action("Name a session; an empty name takes yours away", "SESSION NAME"),
    pin: action("Keep a session at the top, behind those pinned before"),
    unpin: action("Sort it by its state again"),
    rules: {
      about: "List the standing rules, add one that mutes or hides, or remove one",
      args: "[mute|hide|remove] [NUMBER]",
      options: {
        folder: value("GLOB", "The sessions in or under these folders"),
        agent: value("NAME", "The sessions of this agent"),
        host: value("HOST", "The sessions on this machine"),
        json,
      },
      load: () => import("./rules.ts"),
    },
    pause: {
      about: "Hold all notifications; the count stays true",
      args: "[DURATION]",
      options: { json },
      load: () => import("./pause.ts"),
    },
    resume: { about: "End a pause", options: { json }, load: () => import("./pause.ts") },
  },
  "For other tools": {
    report: {
      about: "Report the state of a tool that has no adapter",
      args: "STATE",
      options: {
        session: value("ID", "Tells this tool from others (default: one for each terminal)"),
        reason: value("REASON", "For blocked: permission, question, plan, form or dialog"),
        agent: value("NAME", "What the tool is called"),
        name: value("NAME", "The session's name (default: the folder's)"),
        cwd: value("FOLDER", "Its folder (default: this one)"),
        caption: value("TEXT", "A few words on what it does"),
        pid: value("PID", "A process whose end ends the session"),
      },
      load: () => import("./report.ts"),
    },
    run: {
      about: "Start an agent bound to this terminal",
      args: "-- COMMAND...",
      options: { name: value("NAME", "The session's name"), mute: flag("Never announce it") },
      load: () => import("./run.ts"),
    },
    "console-title": {
      about: "Tell or mark the titles of Windows consoles, for finding a tab",
      args: "PID...",
      options: { mark: value("TITLE", "Set this title until stdin closes") },
      internal: true,
      load: () => import("./console-title.ts"),
    },
    "far-end": {
      about: "The part of `remote` that runs on the other machine",
      args: "JOB [FOLDER]",
      internal: true,
      load: () => import("./far-end.ts"),
    },
  },
};

export const COMMANDS: Record<string, CommandSpec> = Object.fromEntries(
  Object.values(COMMAND_GROUPS).flatMap(Object.entries),
);
