use crate::app::{App, Exit};
use crate::baseline_flags::BaselineFlags;
use crate::run_flags::{OutputFlags, TurnFlag, tokens};
use crate::{confirm::confirm, follow::follow, model_flags::ModelFlags, print};
use tokenpace_api::agent::{Options, Race, forecast, hour_worth, start_race};
use tokenpace_api::base::{Result, text};
use tokenpace_api::baseline::Work;
use tokenpace_api::core::{Core, agent_demo};
use tokenpace_api::cost::Prices;
use tokenpace_api::report::{Block, Report, label};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace agent --provider demo
  tokenpace agent --models openai/gpt-5-mini,deepseek/deepseek-chat --max-cost 2
  tokenpace agent --provider ollama --all --context 8k --tasks 1 --output race.html")]
pub struct Args {
    /// Tokens in a task's first request, such as 8k or 100k
    /// zh: 任务首个请求的 token 数，例如 8k 或 100k
    #[arg(long, value_name = "N", default_value_t = Options::default().context, value_parser = tokens)]
    context: u32,
    /// Tool calls in a task
    /// zh: 每个任务的步数（工具调用次数）
    #[arg(long, value_name = "N", default_value_t = Options::default().steps)]
    steps: u32,
    /// Tasks for each model
    /// zh: 每个模型的任务数
    #[arg(long, value_name = "N", default_value_t = Options::default().tasks)]
    tasks: u32,
    /// What an hour of waiting is worth, in US dollars [default: as set in the window, or 10]
    /// zh: 一小时等待的价值（美元）[默认：窗口中的设置，或 10]
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    hour_worth: Option<f64>,
    /// Stop before spending more than this many US dollars
    /// zh: 花费上限（美元），超出之前即停止
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    max_cost: Option<f64>,
    /// Show what the race would cost, and send nothing to the models
    /// zh: 只显示竞速的预估费用，不向模型发送请求
    #[arg(long)]
    estimate: bool,
    /// The cap on a step's output tokens [default: 2048]
    /// zh: 每一步的输出 token 上限 [默认：2048]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// Seconds for each request [default: 220 at a context of 20k]
    /// zh: 每个请求的时限（秒）[默认：上下文为 20k 时是 220]
    #[arg(long, value_name = "S")]
    timeout: Option<f64>,
    #[command(flatten)]
    turns: TurnFlag,
    #[command(flatten)]
    models: ModelFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    baseline: BaselineFlags,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    args.output.check()?;
    let core = app.core()?;
    let options = args.options(core)?;
    let models = args.models.choose_with_demo(core, agent_demo)?;
    let baseline = args.baseline.find(core, Work::Race(options.clone()), &models)?;
    let mut prices = Prices::new(core);
    models.iter().try_for_each(|model| prices.learn(model).map(drop))?;
    let forecast = forecast(core, &models, &options)?;
    if args.estimate {
        app.show(&forecast, || print::line(&forecast.estimate.sentence))?;
        return Ok(Exit::Done);
    }
    print::note(text!("For each model, {}. {}", "每个模型：{}。{}", options.size(), forecast.estimate.sentence));
    forecast.question.iter().try_for_each(|question| confirm(question, args.models.yes))?;
    let run = follow(app, || start_race(core, models, options))?;

    let is_slower = baseline.conclude_by(app, &run, &args.output, |report| show(app, report))?;
    Ok(Exit::of(&run).missed_if(is_slower || Race::of(core, &run)?.primary.is_none()))
}

fn show(app: &App, report: &Report) -> Result<()> {
    if app.json {
        return app.show_report(report);
    }
    let (run, mut blocks) = (report.run, report.findings.blocks.clone());
    // A terminal leaves the eye at the end, so the verdict goes there.
    blocks.sort_by_key(|block| matches!(block, Block::Verdict(_)));
    print::line("");
    print::blocks(&[tokenpace_api::report::remarks(run), blocks, label(run)].concat());
    print::where_charts_are(&run.id);
    Ok(())
}

impl Args {
    fn options(&self, core: &Core) -> Result<Options> {
        let &Self { context, steps, tasks, max_cost, max_tokens, timeout: timeout_s, .. } = self;
        let (hour_worth, take_turns) = (self.hour_worth.map_or_else(|| hour_worth(core), Ok)?, self.turns.take_turns);
        let options = Options { context, steps, tasks, hour_worth, max_cost, max_tokens, timeout_s, take_turns };
        options.check().map(|()| options)
    }
}
