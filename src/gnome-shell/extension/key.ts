import Meta from "gi://Meta";
import Shell from "gi://Shell";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

/** Takes a global key, and returns how to give it back. Null if it is taken. */
export function grabKey(accelerator: string, onPress: () => void): (() => void) | null {
  const { display } = global;
  const action = display.grab_accelerator(accelerator, Meta.KeyBindingFlags.IGNORE_AUTOREPEAT);
  if (action === Meta.KeyBindingAction.NONE) return null;
  const name = Meta.external_binding_name_for_action(action);
  Main.wm.allowKeybinding(name, Shell.ActionMode.NORMAL | Shell.ActionMode.OVERVIEW);
  const handler = display.connect("accelerator-activated", (_, pressed) => {
    if (pressed === action) onPress();
  });
  return () => {
    display.disconnect(handler);
    display.ungrab_accelerator(action);
    Main.wm.allowKeybinding(name, Shell.ActionMode.NONE);
  };
}
