//! `tokenpace selftest`: this computer's timing error against the simulator.

use crate::app::{App, Exit};
use crate::print;
use tokenpace_api::base::{Result, text};

#[derive(clap::Args)]
pub struct Args {
    /// Streams at once, level by level [default: 1,64,1024]
    /// zh: 各档位的并发数 [默认：1,64,1024]
    #[arg(long, value_name = "1,8,64")]
    concurrency: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    print::note(text!(
        "Timing a simulator whose real times are known; each level takes about three seconds.",
        "正在对真实耗时已知的模拟器计时，每个档位约需三秒。"
    ));
    let test = tokenpace_api::load::selftest(&args.concurrency.unwrap_or_default())?;
    app.show(&test, || print::blocks(&test.blocks()))?;
    Ok(Exit::Done.missed_if(test.levels.iter().any(|level| level.errors > 0)))
}
