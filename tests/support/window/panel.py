"""A desktop's panel, as far as programs see it on the session bus: a tray and a notification service.

It appends each notification to RECORD as a line of JSON. A line of input is the label of a tray menu's item to click.

    panel.py RECORD [CAPABILITY...]
"""

import json
import sys

from gi.repository import Gio, GLib

WATCHER = "org.kde.StatusNotifierWatcher"
NOTIFIER = "org.freedesktop.Notifications"
INTERFACES = f"""<node>
<interface name="{WATCHER}">
  <method name="RegisterStatusNotifierItem"><arg type="s"/></method>
  <property name="IsStatusNotifierHostRegistered" type="b" access="read"/>
</interface>
<interface name="{NOTIFIER}">
  <method name="GetCapabilities"><arg type="as" direction="out"/></method>
  <method name="Notify">
    <arg type="s"/><arg type="u"/><arg type="s"/><arg type="s"/><arg type="s"/>
    <arg type="as"/><arg type="a{{sv}}"/><arg type="i"/><arg type="u" direction="out"/>
  </method>
</interface>
</node>"""

record, *capabilities = sys.argv[1:]
bus = Gio.bus_get_sync(Gio.BusType.SESSION)
icons: list[tuple[str, str]] = []


def call(name: str, path: str, method: str, signature: str, *arguments: object) -> tuple:
    interface, _, member = method.rpartition(".")
    return bus.call_sync(name, path, interface, member, GLib.Variant(signature, arguments), None, 0, -1).unpack()


def answer(_bus, sender, _path, _interface, method, arguments, invocation) -> None:
    if method == "RegisterStatusNotifierItem":
        icons.append((sender, arguments[0]))
        invocation.return_value(None)
    elif method == "GetCapabilities":
        invocation.return_value(GLib.Variant("(as)", (capabilities,)))
    else:
        with open(record, "a") as file:
            file.write(json.dumps({"title": arguments[3], "body": arguments[4]}) + "\n")
        invocation.return_value(GLib.Variant("(u)", (1,)))


def click(label: str) -> bool:
    """Answers whether to try again, since an icon and its menu take a moment to appear."""
    for owner, path in icons[-1:]:
        (menu,) = call(owner, path, "org.freedesktop.DBus.Properties.Get", "(ss)", "org.kde.StatusNotifierItem", "Menu")
        _, (_, _, items) = call(owner, menu, "com.canonical.dbusmenu.GetLayout", "(iias)", 0, -1, ["label"])
        for number, properties, _ in items:
            if properties.get("label") == label:
                call(owner, menu, "com.canonical.dbusmenu.Event", "(isvu)", number, "clicked", GLib.Variant("i", 0), 0)
                return False
    return True


def obey(*_) -> bool:
    label = sys.stdin.readline().strip()
    GLib.timeout_add(50, click, label)
    return bool(label)


for interface in Gio.DBusNodeInfo.new_for_xml(INTERFACES).interfaces:
    path = "/StatusNotifierWatcher" if interface.name == WATCHER else "/org/freedesktop/Notifications"
    bus.register_object(path, interface, answer, lambda *_: GLib.Variant("b", True), None)
    call("org.freedesktop.DBus", "/", "org.freedesktop.DBus.RequestName", "(su)", interface.name, 0)
GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN, obey)
print("ready", flush=True)
GLib.MainLoop().run()
