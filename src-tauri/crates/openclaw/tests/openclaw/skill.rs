use crate::{environment, home_with};
use std::fs;
use tokenpace_openclaw::skill;

#[test]
fn an_edited_skill_is_kept_when_it_is_replaced() {
    let home = home_with("{}");
    home.write(".openclaw/skills/tokenpace/SKILL.md", "mine");
    let installed = skill::install(&environment(&home)).unwrap();
    assert_eq!(fs::read_to_string(installed.backup.unwrap()).unwrap(), "mine");
    assert!(skill::is_installed(&environment(&home)));
    assert_eq!(skill::install(&environment(&home)).unwrap().backup, None);
}
