use std::collections::BTreeSet;
use tokenpace_charts::Palette;

#[test]
fn models_shown_together_differ_and_keep_their_own_colour_where_they_can() {
    for (group, count) in (0..600_usize).map(|group| (group, group % 30)) {
        let names: Vec<String> = (0..count).map(|at| format!("host-{group}/model-{at}")).collect();
        let colors = |palette: Palette| names.iter().map(|name| palette.css(name)).collect::<Vec<_>>();
        let (own, together) = (colors(Palette::default()), colors(Palette::new(names.clone())));
        assert_eq!(BTreeSet::from_iter(&together).len(), count.min(14));
        assert_eq!(together, colors(Palette::new(names.iter().rev().chain(&names).cloned())));
        let kept = own.iter().zip(&together).filter(|(own, given)| own == given).count();
        assert!(kept >= BTreeSet::from_iter(&own).len());
    }
}
