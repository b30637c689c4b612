// What a tool does, by its whole name. Agents spell the same name with capitals or underscores.

const MCP = "using an MCP tool";
export const READING = "reading a file";
export const RUNNING = "running a command";
export const SEARCHING = "searching";

const TOOLS = {
  [RUNNING]: `bash shell powershell exec execute exec_command local_shell shell_command run_command
    run_shell_command run_terminal_command run_terminal_cmd run_in_terminal monitor`,
  "waiting for a command": `write_stdin wait bash_output task_output read_bash write_bash
    read_powershell write_powershell command_status`,
  "stopping a command": "kill_shell kill_bash stop_bash task_stop",
  [READING]: "read view read_file view_file read_many_files read_media_file view_image",
  [SEARCHING]: `grep glob rg find ls list search list_dir list_directory grep_search file_search
    code_search codebase_search search_file_content find_by_name tool_search`,
  "browsing the web": `web_fetch web_search fetch fetch_url search_web google_web_search browser
    read_url_content read_web_page`,
  planning: `todo_write todo_read todo_list write_todos update_todo update_plan enter_plan_mode
    exit_plan_mode task_create task_update task_list task_get report_intent`,
  "running a subagent": `agent task subagent invoke_agent spawn_agent spawn_subagent wait_agent
    read_agent collaboration_spawn_agent collaboration_wait_agent`,
  "asking a question": `ask question ask_user ask_user_question request_user_input
    request_user_input_async`,
  "using a skill": "skill activate_skill",
};

const plainName = (tool: string): string => tool.toLowerCase().replaceAll(/[-_.]/g, "");

const ACTIVITIES = new Map(
  Object.entries(TOOLS).flatMap(([activity, tools]) =>
    tools.split(/\s+/).map((tool) => [plainName(tool), activity] as const),
  ),
);

export function activityOf(tool: string): string | undefined {
  return /^mcp/i.test(tool) ? MCP : ACTIVITIES.get(plainName(tool));
}
