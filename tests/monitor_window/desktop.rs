//! The parts of a Linux desktop that monitors meet: notifications, a tray, and a window's close button.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::{Arc, Mutex};
use std::{mem, ptr};
use tokenpace_testkit::{Home, wait_for};
use x11_dl::xlib::{ClientMessage, IsViewable, XClientMessageEvent, XEvent, XWindowAttributes, Xlib};
use zbus::blocking::{Connection, connection::Builder};
use zbus::message::Header;
use zbus::zvariant::OwnedValue;

type Heard = Arc<Mutex<Vec<String>>>;

struct Notifications(Heard);

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Notifications {
    #[expect(clippy::too_many_arguments, reason = "the specification's signature")]
    fn notify(
        &self,
        _app: &str,
        _replaces: u32,
        _icon: &str,
        _summary: &str,
        body: &str,
        _actions: Vec<String>,
        _hints: HashMap<String, OwnedValue>,
        _timeout: i32,
    ) -> u32 {
        self.0.lock().unwrap().push(body.into());
        1
    }
}

struct Tray(Heard);

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Tray {
    fn register_status_notifier_item(&self, path: &str, #[zbus(header)] header: Header<'_>) {
        self.0.lock().unwrap().push(format!("{} {path}", header.sender().unwrap()));
    }
}

/// Answers on the home's own session bus.
pub struct Desktop {
    bus: Connection,
    notifications: Heard,
    icons: Heard,
}

impl Desktop {
    pub fn start(home: &Home) -> Self {
        let address = &home.env()["DBUS_SESSION_BUS_ADDRESS"];
        let (notifications, icons) = (Heard::default(), Heard::default());
        let bus = Builder::address(address.to_str().unwrap())
            .and_then(|bus| bus.serve_at("/org/freedesktop/Notifications", Notifications(notifications.clone())))
            .and_then(|bus| bus.serve_at("/StatusNotifierWatcher", Tray(icons.clone())))
            .and_then(|bus| bus.name("org.freedesktop.Notifications")?.build());
        Self { bus: bus.unwrap(), notifications, icons }
    }

    pub fn add_tray(&self) {
        self.bus.request_name("org.kde.StatusNotifierWatcher").unwrap();
    }

    pub fn notifications(&self) -> Vec<String> {
        self.notifications.lock().unwrap().clone()
    }

    pub fn icons(&self) -> usize {
        self.icons.lock().unwrap().len()
    }

    /// The entries of the newest icon's menu, as one text.
    pub fn menu(&self) -> Option<String> {
        type Layout = (u32, (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>));
        let icon = self.icons.lock().unwrap().last()?.clone();
        let (owner, path) = icon.split_once(' ')?;
        let (menu, whole) = (format!("{path}/Menu"), (0, -1, vec!["label"]));
        let reply =
            self.bus.call_method(Some(owner), menu, Some("com.canonical.dbusmenu"), "GetLayout", &whole).ok()?;
        Some(format!("{:?}", reply.body().deserialize::<Layout>().ok()?))
    }
}

/// The windows of an app that has just quit vanish even under a grab, and Xlib's own handler would end the tests.
extern "C" fn ignore_error(_: *mut x11_dl::xlib::Display, _: *mut x11_dl::xlib::XErrorEvent) -> std::ffi::c_int {
    0
}

/// Waits for the app's window, and sends it what a window manager's close button does.
pub fn close_window(display: &str) {
    let (x, name) = (Xlib::open().unwrap(), CString::new(display).unwrap());
    // SAFETY: plain Xlib calls on one connection, whose lists and names are read within their stated lengths.
    unsafe {
        (x.XSetErrorHandler)(Some(ignore_error));
        let display = (x.XOpenDisplay)(name.as_ptr());
        assert!(!display.is_null());
        let window = wait_for("the window", || {
            let (mut root, mut parent, mut children, mut count) = (0, 0, ptr::null_mut(), 0);
            // No window may vanish between being listed and being asked.
            (x.XGrabServer)(display);
            (x.XQueryTree)(display, (x.XDefaultRootWindow)(display), &mut root, &mut parent, &mut children, &mut count);
            let found = (0..count as usize).map(|at| *children.add(at)).find(|&window| {
                let (mut title, mut state) = (ptr::null_mut(), mem::zeroed::<XWindowAttributes>());
                (x.XGetWindowAttributes)(display, window, &mut state);
                let is_named = (x.XFetchName)(display, window, &mut title) != 0 && !title.is_null();
                state.map_state == IsViewable && is_named && CStr::from_ptr(title) == c"Tokenpace"
            });
            (x.XUngrabServer)(display);
            (x.XFlush)(display);
            found
        });
        let atom = |name: &CStr| (x.XInternAtom)(display, name.as_ptr(), 0);
        let mut message = XClientMessageEvent {
            type_: ClientMessage,
            window,
            message_type: atom(c"WM_PROTOCOLS"),
            format: 32,
            ..mem::zeroed()
        };
        message.data.set_long(0, atom(c"WM_DELETE_WINDOW") as _);
        (x.XSendEvent)(display, window, 0, 0, &mut XEvent::from(message));
        (x.XCloseDisplay)(display);
    }
}
