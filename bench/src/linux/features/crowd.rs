//! The Overview and the status page, with 200 endpoints and a long history.

use super::scene::{first, model, noisy_copy};
use super::steps::Click;
use super::{click_through, header, lap, over_http, print, repeat};
use crate::Result;
use crate::linux::{clicks, product, product::tokenpace};
use fastrand::Rng;
use tokenpace_core::{Core, Run};
use tokenpace_sim::Simulator;
use tokenpace_testkit::Home;

const ENDPOINTS: u64 = 200;
const CLICKS: [Click; 4] = [
    ("Overview: open", "go('Overview')", "Test them again"),
    ("Overview: an endpoint's page", "press('tbody td.name')", "Its newest runs"),
    ("Overview: back", "click('Back')", "Test them again"),
    ("Test: open, with each model's figures", "go('Test')", "model-0000"),
];

/// Every endpoint is checked each hour and tested each day, for as long as it takes to make that many samples.
pub fn overview(samples: usize) -> Result<()> {
    let (home, server) = (Home::new(), Simulator::start((0..ENDPOINTS).map(model).collect())?);
    let core = Core::open_at(&home.data())?;
    tokenpace(&home, &format!("providers add {} --name Lab --parallel 32", server.url()))?;
    let added = product::json(&home, &format!("monitor add {} --desktop false", first(ENDPOINTS)))?;
    let monitor = added["monitor"]["id"].as_str().ok_or("no monitor was added")?;
    let run = |command: String| -> Result<Run> { tokenpace(&home, &command).and_then(|_| Ok(core.run("latest")?)) };
    let habits = [(1, run(format!("monitor check {monitor}"))?), (24, run(format!("run {} --yes", first(ENDPOINTS)))?)];
    super::scene::fill_strips(&core, monitor)?;
    // The originals go, so that runs are stored in the order of their times.
    tokenpace_history::delete_runs(&core, &habits.each_ref().map(|(_, run)| run.id.clone()))?;
    let size = |run: &Run| run.models.iter().map(|model| model.samples.len()).sum::<usize>();
    let a_day: usize = habits.iter().map(|(every, run)| 24 / *every as usize * size(run)).sum();
    let (days, mut rng) = (samples.div_ceil(a_day), Rng::with_seed(1));
    for hours in (0..24 * days as i64).rev() {
        for (_, original) in habits.iter().filter(|(every, _)| hours % every == 0) {
            core.store().write(|store| store.insert_run(&noisy_copy(original, hours, &mut rng)))?;
        }
        if hours % 24 == 0 {
            tokenpace_history::catch_up(&core)?;
        }
    }

    let title = format!("The overview: {ENDPOINTS} endpoints, {} samples", days * a_day);
    header(&title);
    let gather =
        || Ok(serde_json::to_string(&tokenpace_overview::overview(&core, &Default::default(), None)?).map(drop)?);
    print(vec![("the Overview's content, as JSON".into(), repeat(|| lap(gather))?)]);
    print(over_http(&home)?);
    let window = clicks::open("tokenpace-desktop", &home);
    print(click_through(&window, &CLICKS, str::to_owned));
    Ok(())
}
