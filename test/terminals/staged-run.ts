// What stands in for system/run.ts on the made-up machine of staged.ts.
export const programs = { answer: () => undefined, calls: [] };

export const stagedRun = {
  findProgram: (name) => name,
  async run(command, options) {
    programs.calls.push(command);
    const stdout = programs.answer(command.join(" "), options);
    const missing = stdout === undefined;
    return {
      ok: !missing,
      code: missing ? null : 0,
      stdout: stdout ?? "",
      stderr: missing ? `${command[0]} is not installed` : "",
      missing,
    };
  },
};
