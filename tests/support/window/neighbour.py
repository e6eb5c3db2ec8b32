"""Another program on the desktop, from which files are dragged or copied.

    neighbour.py drag|copy MEDIA_TYPE FILE
"""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

deed, kind = sys.argv[1:3]
with open(sys.argv[3], "rb") as file:
    data = file.read()
window = Gtk.Window(type=Gtk.WindowType.POPUP)
window.move(1365, 865)
window.resize(30, 30)


def say(word: str) -> None:
    Gdk.Display.get_default().sync()
    print(word, flush=True)


def give(selection: Gtk.SelectionData) -> None:
    selection.set(selection.get_target(), 8, data)
    GLib.idle_add(say, "given")


if deed == "drag":
    window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [Gtk.TargetEntry.new(kind, 0, 0)], Gdk.DragAction.COPY)
    window.connect("drag-data-get", lambda _window, _context, selection, *_: give(selection))
    window.show()
else:
    window.realize()
    Gtk.selection_add_target(window, Gdk.SELECTION_CLIPBOARD, Gdk.Atom.intern(kind, False), 0)
    window.connect("selection-get", lambda _window, selection, *_: give(selection))
    Gtk.selection_owner_set(window, Gdk.SELECTION_CLIPBOARD, Gdk.CURRENT_TIME)
GLib.idle_add(say, "ready")
# A test that waits for a word must not wait for ever.
GLib.timeout_add_seconds(120, Gtk.main_quit)
Gtk.main()
