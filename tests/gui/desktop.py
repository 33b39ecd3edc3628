"""A screen and a session bus of our own, on which the real window is driven.

Input is real key and pointer events. The window is watched through the actions
that it exports on the bus, and through the pixels on the screen.
"""
import os
import subprocess
import time
from typing import Any, Callable, Optional, TypeVar

import numpy as np
from gi.repository import Gio, GLib
from harness import TRICINE, CommandTest
from PIL import ImageGrab

WINDOW = "/org/tricine/Tricine/window/1"
PATIENCE_SECONDS = 200  # only reached by a test that fails
LAST_ITERATION = 2**31 - 1

T = TypeVar("T")


class WindowTest(CommandTest):
    server: "subprocess.Popen[str]"
    display: str
    bus: Gio.TestDBus
    connection: Gio.DBusConnection

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24",
             "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        cls.addClassCleanup(cls.server.communicate)
        cls.addClassCleanup(cls.server.terminate)
        assert cls.server.stdout
        cls.display = ":" + cls.server.stdout.readline().strip()
        cls.bus = Gio.TestDBus.new(Gio.TestDBusFlags.NONE)
        cls.bus.up()
        cls.addClassCleanup(cls.bus.stop)
        cls.connection = Gio.DBusConnection.new_for_address_sync(
            cls.bus.get_bus_address(),
            Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION, None, None)

    def setUp(self) -> None:
        super().setUp()
        home = self.folder / "home"
        settings = home / "gtk-4.0" / "settings.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text("[Settings]\ngtk-enable-animations=0\n"
                            "gtk-cursor-blink=0\n")
        self.shelf = home / "tricine" / "studies"
        self.environment = dict(
            os.environ, DISPLAY=self.display, GDK_BACKEND="x11",
            DBUS_SESSION_BUS_ADDRESS=self.bus.get_bus_address(),
            G_DEBUG="fatal-warnings", GSK_RENDERER="cairo",
            GDK_DEBUG="gl-disable", GTK_A11Y="none", GIO_USE_VFS="local",
            GSETTINGS_BACKEND="memory", HOME=str(home),
            XDG_CONFIG_HOME=str(home), XDG_DATA_HOME=str(home))

    def xdotool(self, *arguments: object) -> str:
        # A search fails if it finds nothing, or a window goes meanwhile.
        return subprocess.run(
            ["xdotool", *map(str, arguments)], env=self.environment,
            text=True, capture_output=True,
            check=arguments[0] != "search").stdout

    def wait(self, condition: Callable[[], Optional[T]], what: str) -> T:
        deadline = time.monotonic() + PATIENCE_SECONDS
        pause = 0.01
        while not (found := condition()):
            self.assertIsNone(self.process.poll(), "the window has ended")
            self.assertLess(time.monotonic(), deadline, f"never: {what}")
            time.sleep(pause)
            pause = min(1.5 * pause, 0.4)
        return found

    def call(self, name: str, path: str, method: str,
             arguments: Optional[GLib.Variant] = None) -> Any:
        interface, _, member = method.rpartition(".")
        return self.connection.call_sync(
            name, path, interface, member, arguments, None,
            Gio.DBusCallFlags.NONE, 1000 * PATIENCE_SECONDS, None).unpack()[0]

    def find_name(self) -> Optional[str]:
        for name in self.call("org.freedesktop.DBus", "/",
                              "org.freedesktop.DBus.ListNames"):
            if name[0] == ":" and name != self.connection.get_unique_name():
                try:
                    self.call(name, WINDOW, "org.gtk.Actions.List")
                    return str(name)
                except GLib.Error:
                    pass
        return None

    def start(self, *arguments: object) -> None:
        self.xdotool("mousemove", 640, 10)
        self.process = subprocess.Popen(
            [TRICINE, *map(str, arguments)], env=self.environment,
            cwd=self.folder)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.name = self.wait(self.find_name, "the window is on the bus")
        self.focus("Tricine")

    def find_window(self, title: str) -> list[str]:
        return self.xdotool("search", "--onlyvisible", "--name",
                            f"^{title}$").split()

    def focus(self, title: str) -> None:
        """There is no window manager to do it."""
        window = self.wait(lambda: self.find_window(title), title)[0]
        self.xdotool("windowfocus", "--sync", window)

    def answer(self, title: str, *keys: str, text: str = "") -> None:
        """Types into a dialog, which the last key closes."""
        self.focus(title)
        if text:
            self.xdotool("type", text)
        self.press(*keys)
        self.wait(lambda: not self.find_window(title), f"{title} closes")
        self.focus("Tricine")

    def quit(self) -> None:
        self.press("ctrl+q")
        self.assertEqual(self.process.wait(PATIENCE_SECONDS), 0)

    def press(self, *keys: str) -> None:
        self.xdotool("key", *keys)

    def settle(self) -> None:
        """Returns once the window has handled every event so far."""
        for _ in range(2):
            shown = self.state("arrows")
            self.press("a")
            self.expect(arrows=not shown)

    def describe(self, action: str) -> Any:
        return self.call(self.name, WINDOW, "org.gtk.Actions.Describe",
                         GLib.Variant("(s)", (action,)))

    def state(self, action: str) -> Any:
        return self.describe(action)[2][0]

    def expect(self, **states: object) -> None:
        for name, state in states.items():
            action = name.replace("_", "-")
            self.wait(lambda: self.state(action) == state,
                      f"{action} is {state}")

    def expect_enabled(self, action: str, enabled: bool = True) -> None:
        self.wait(lambda: self.describe(action)[0] == enabled,
                  f"{action} is enabled: {enabled}")

    def choose(self, action: str, *target: GLib.Variant) -> None:
        """What a menu item does."""
        self.expect_enabled(action)
        self.connection.call_sync(
            self.name, WINDOW, "org.gtk.Actions", "Activate",
            GLib.Variant("(sava{sv})", (action, list(target), {})), None,
            Gio.DBusCallFlags.NONE, 1000 * PATIENCE_SECONDS, None)

    def screen(self) -> np.ndarray:
        """[y][x][red, green, blue]"""
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def drag(self, button: int, *points: tuple[float, float]) -> None:
        moves = [("mousemove", round(x), round(y)) for x, y in points]
        steps = [moves[0], ("mousedown", button), *moves[1:],
                 ("mouseup", button)]
        self.xdotool(*(word for step in steps for word in step))
