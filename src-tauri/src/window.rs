//! The one window: its size, and where it may navigate.

use crate::moved_home;
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, Wry};
use tauri_plugin_window_state::StateFlags;

const LABEL: &str = "main";

/// Brings the window to the front, creating it if there is none.
pub fn show(app: &AppHandle) -> tauri::Result<()> {
    if let Some(window) = app.get_webview_window(LABEL) {
        window.show()?;
        window.unminimize()?;
        return window.set_focus();
    }
    let dev_url = app.config().build.dev_url.clone().filter(|_| tauri::is_dev());
    let mut builder = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Tokenpace")
        .inner_size(1240.0, 800.0)
        .min_inner_size(900.0, 600.0)
        .disable_drag_drop_handler()
        .on_navigation(move |url| stays_inside(url, dev_url.as_ref()));
    if let Some(home) = moved_home() {
        builder = builder.data_directory(home.join("webview"));
    }
    builder.build().map(drop)
}

/// The web view shows only our own pages; a web link goes to the system's browser.
fn stays_inside(url: &Url, dev_url: Option<&Url>) -> bool {
    let ours = url.scheme() == "tauri"
        || (cfg!(windows) && url.host_str() == Some("tauri.localhost"))
        || dev_url.is_some_and(|dev| dev.origin() == url.origin());
    if !ours && matches!(url.scheme(), "http" | "https") {
        open::that_detached(url.as_str()).ok();
    }
    ours
}

pub fn remembered_size() -> TauriPlugin<Wry> {
    let mut plugin =
        tauri_plugin_window_state::Builder::new().with_state_flags(StateFlags::SIZE | StateFlags::MAXIMIZED);
    if let Some(home) = moved_home() {
        plugin = plugin.with_filename(home.join("window.json").to_string_lossy());
    }
    plugin.build()
}
