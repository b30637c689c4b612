// What Beckon and its GNOME Shell extension say to each other on the session bus.

export const UUID = "beckon@beckon-tray";

/** An upgraded Beckon meets the old extension until the next login, so names carry a version. */
export const EXTENSION = {
  name: "dev.beckon.Shell1",
  path: "/dev/beckon/Shell1",
  interface: "dev.beckon.Shell1",
} as const;

/**
 * The extension answers only connections that own this name or wait for it. A sandboxed
 * application cannot ask for it, even where it may talk to the Shell.
 */
export const CLIENT_NAME = "dev.beckon.Client";

export const INTERFACE_XML = `<node><interface name="${EXTENSION.interface}">
  <method name="SetIcon"><arg name="png" type="s"/><arg name="description" type="s"/></method>
  <method name="SetMenu"><arg name="items" type="s"/></method>
  <method name="RemoveIcon"/>
  <method name="ListWindows"><arg name="windows" type="s" direction="out"/></method>
  <method name="Activate"><arg name="id" type="s"/></method>
  <method name="EndStartup"><arg name="token" type="s"/></method>
  <method name="GrabKey"><arg name="key" type="s"/><arg name="given" type="s" direction="out"/></method>
  <method name="UngrabKey"/>
  <signal name="Pressed"/>
  <signal name="Clicked"><arg name="id" type="s"/></signal>
</interface></node>`;

/** The id that a middle click on the icon sends. No item has it. */
export const MIDDLE_CLICK = "middle click";

/** `SetMenu` takes a JSON list of these. One with no label is a separator. */
export interface MenuItem {
  /** Unique in the whole menu, and the same for as long as a click on it means the same. */
  id: string;
  label: string;
  enabled: boolean;
  checked?: boolean;
  /** A PNG in base64. */
  picture?: string;
  children?: MenuItem[];
}

/** `ListWindows` gives a JSON list of these. */
export interface ShellWindow {
  id: string;
  pid: number;
  /** Empty unless the application is a terminal or an IDE. */
  title: string;
  front: boolean;
  app: string;
}
