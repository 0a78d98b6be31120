//! The parts of a Linux desktop that monitors meet: notifications and a tray.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use tokenpace_testkit::Home;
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
