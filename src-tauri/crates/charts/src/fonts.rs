//! This computer's fonts, for drawing a picture.

use crate::canvas::FONTS;
use resvg::usvg::{Font, FontData, FontKey, FontResolver, FontdbResolver, fontdb};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// Remembers its answers, since resvg would read the files again for each chart and each Chinese label.
pub(crate) struct Fonts {
    system: FontdbResolver,
    files: Mutex<HashMap<FontKey, Option<FontData>>>,
    fallbacks: Mutex<HashMap<Lack, Option<FontKey>>>,
}

/// A character, and the faces that do not have it.
type Lack = (char, Vec<FontKey>);

impl Fonts {
    pub fn of_system() -> Self {
        Self { system: FontdbResolver::new(in_order), files: Mutex::default(), fallbacks: Mutex::default() }
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        self.system.select_font(font)
    }

    fn select_fallback(&self, character: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let mut known = self.fallbacks.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry((character, used.to_vec())).or_insert_with(|| self.system.select_fallback(character, font, used))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let mut known = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(key).or_insert_with(|| self.system.load(key)).clone()
    }
}

/// resvg takes a missing glyph from the first font that has it, so the charts' own fonts go first.
fn in_order() -> fontdb::Database {
    let (mut found, mut ordered) = (fontdb::Database::new(), fontdb::Database::new());
    found.load_system_fonts();
    let mut faces: Vec<fontdb::FaceInfo> = found.faces().cloned().collect();
    faces.sort_by_key(|face| {
        let ours = face.families.iter().any(|(family, _)| FONTS.contains(family.as_str()));
        (!ours, face.weight.0.abs_diff(fontdb::Weight::NORMAL.0))
    });
    for face in faces {
        ordered.push_face_info(face);
    }
    ordered
}
