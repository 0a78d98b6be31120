//! The user's language: the one chosen in the window, or else the system's.

use crate::Core;
use std::fs;
use std::path::Path;
use tokenpace_base::Language;

/// The setting's name, and that of the file which holds a copy of it.
pub(crate) const SETTING: &str = "language";

impl Core {
    pub fn language(&self) -> Language {
        self.chosen_language().unwrap_or_else(of_system)
    }

    /// As [`Self::language`], without opening the database.
    pub fn usual_language() -> Language {
        Self::usual_home().ok().and_then(|home| copied(&home)).unwrap_or_else(of_system)
    }

    /// Keeps the copy that [`Self::usual_language`] reads. A folder that cannot be written must still open.
    pub fn copy_language(&self) {
        let (chosen, file) = (self.chosen_language(), self.home().join(SETTING));
        match chosen {
            _ if chosen == copied(self.home()) => Ok(()),
            Some(language) => fs::write(file, serde_json::json!(language).to_string()),
            None => fs::remove_file(file),
        }
        .ok();
    }

    fn chosen_language(&self) -> Option<Language> {
        serde_json::from_value(self.setting(SETTING).ok()?).ok()
    }
}

fn copied(home: &Path) -> Option<Language> {
    serde_json::from_slice(&fs::read(home.join(SETTING)).ok()?).ok()
}

fn of_system() -> Language {
    sys_locale::get_locale().and_then(|locale| Language::of_tag(&locale)).unwrap_or_default()
}
