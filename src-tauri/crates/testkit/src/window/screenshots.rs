//! Pictures of the window, for a person to look at.

use super::Window;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::path::Path;

impl Window {
    /// Where `TOKENPACE_SCREENSHOTS` names a folder, saves this moment there: `NAME-light.png`, `NAME-dark.png`,
    /// and `NAME-small-zh.png` in the other language at the smallest size.
    pub fn screenshots(&self, name: &str) {
        let Some(folder) = std::env::var_os("TOKENPACE_SCREENSHOTS") else { return };
        std::fs::create_dir_all(&folder).unwrap();
        let save = |variant: &str| self.screenshot(&Path::new(&folder).join(format!("{name}-{variant}.png")));
        let (width, height) = serde_json::from_value(self.eval("return [innerWidth, innerHeight]")).unwrap();
        save("light");
        self.switch("theme");
        save("dark");
        self.switch("theme");
        self.switch("language");
        self.resize(900, 600);
        save("small-zh");
        self.switch("language");
        self.resize(width, height);
    }

    fn screenshot(&self, file: &Path) {
        // Charts are redrawn after a change of size or theme; a screen that is busy by design is taken as it is.
        self.eval(
            "return (async () => {
                const pause = () => new Promise((done) => setTimeout(() => requestAnimationFrame(done), 150));
                await pause();
                for (let turn = 0; turn < 20 && document.querySelector('div[aria-busy=true]'); turn++) await pause();
                await pause();
            })()",
        );
        let encoded = self.driver.get("screenshot").unwrap();
        std::fs::write(file, BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap()).unwrap();
    }

    /// Uses one of the sidebar's switches, even from behind a dialog.
    fn switch(&self, id: &str) {
        let state = || self.eval("const root = document.documentElement; return root.lang + root.dataset.theme");
        let before = state();
        self.eval(&format!("document.getElementById('{id}').click()"));
        self.wait_until(id, || state() != before);
    }
}
