use crate::app::{App, Exit};
use crate::baseline_flags::BaselineFlags;
use crate::prompt_flags::PromptFlags;
use crate::run_flags::{OutputFlags, RequestFlags};
use crate::{follow::follow, language::say, model_flags::ModelFlags, print};
use tokenpace_api::base::{Result, text};
use tokenpace_api::baseline::Work;
use tokenpace_api::core::{Probes, Run, Settings, Workload};
use tokenpace_api::cost::estimate;
use tokenpace_api::measure::Grade;

pub fn examples() -> String {
    say(text!(
        "Examples:
  tokenpace --provider demo                                   Try it on simulated models
  tokenpace --url http://localhost:8080/v1 --models a,b --csv
  tokenpace --provider nim --models mistral-small-4,ministral-14b
  tokenpace --provider nim --all --ping-only                  Which routes are alive?
  tokenpace --auto                                            OpenClaw's model, without a key
  tokenpace show latest --output report.html

Exit status: 0; 1 if no request succeeded or a threshold was missed; 2 for a wrong call; 130 after Ctrl-C.",
        "示例：
  tokenpace --provider demo                                   用模拟模型试一试
  tokenpace --url http://localhost:8080/v1 --models a,b --csv
  tokenpace --provider nim --models mistral-small-4,ministral-14b
  tokenpace --provider nim --all --ping-only                  哪些线路可用？
  tokenpace --auto                                            测试 OpenClaw 的模型，无需密钥
  tokenpace show latest --output report.html

退出码：0 表示成功；1 表示没有请求成功或未达到阈值；2 表示调用有误；130 表示被 Ctrl-C 中止。"
    ))
}

#[derive(clap::Args)]
#[command(after_help = examples())]
pub struct Args {
    #[command(flatten)]
    models: ModelFlags,
    /// Rounds of the probes [default: 3, or one for each of --prompts]
    /// zh: 测试轮数 [默认：3，或 --prompts 中每条一轮]
    #[arg(long, value_name = "N", help_heading = "Requests")]
    iterations: Option<u32>,
    #[command(flatten)]
    prompts: PromptFlags,
    /// Leave out the quality probe
    /// zh: 只做流式探测，不做列表探测
    #[arg(long, help_heading = "Requests")]
    stream_only: bool,
    /// Only ask whether each model is alive
    /// zh: 只检查各模型是否可用
    #[arg(long, conflicts_with_all = ["stream_only", "no_warmup"], help_heading = "Requests")]
    ping_only: bool,
    #[command(flatten)]
    requests: RequestFlags,
    #[command(flatten)]
    output: OutputFlags,
    /// Exit with 1 if a model's grade is below G, or it has none
    /// zh: 若有模型的评级低于 G 或没有评级，则以退出码 1 结束
    #[arg(long, value_name = "G", help_heading = "Output")]
    fail_under: Option<Grade>,
    #[command(flatten)]
    baseline: BaselineFlags,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let probes = match (args.ping_only, args.stream_only) {
        (true, _) => Probes::Ping,
        (_, true) => Probes::Stream,
        _ => Probes::Full,
    };
    let mut settings = Settings { probes, ..args.requests.settings() };
    if let Some(prompts) = args.prompts.read(app.core()?)? {
        settings = settings.with_prompts(prompts);
    }
    let settings = Settings { rounds: args.iterations.unwrap_or(settings.rounds), ..settings }.checked()?;
    let as_the_script_did = !args.models.endpoint.url.is_empty() || args.models.auto || args.models.via_cli;
    let output = if as_the_script_did { args.output.or_default_report() } else { args.output };
    let output = output.with_markdown_in(app.language_flag.unwrap_or_default());
    output.check()?;

    let core = app.core()?;
    let auto = args.models.openclaw(core)?;
    auto.iter().flat_map(|auto| auto.notes(&settings)).for_each(print::note);
    let models = auto.as_ref().map_or_else(|| args.models.choose(core), |auto| Ok(auto.models()))?;
    let baseline = args.baseline.find(core, Work::Test(settings.clone()), &models)?;
    if auto.is_none() {
        print::note(estimate(core, &models, &Workload::of_test(&settings))?.sentence);
    }
    args.models.confirm_requests(core, &models, settings.requests_per_model())?;
    let run = follow(app, || match auto {
        Some(auto) => auto.start(core, settings),
        None => core.start_test(models, settings),
    })?;

    let is_slower = baseline.conclude(app, &run, &output)?;
    Ok(Exit::of(&run).missed_if(is_slower).missed_if(args.fail_under.is_some_and(|least| falls_short(&run, least))))
}

fn falls_short(run: &Run, least: Grade) -> bool {
    let short = run.models.iter().filter(|model| model.summary.grade < Some(least));
    let names: Vec<&str> = short.map(|model| model.name.as_str()).collect();
    if !names.is_empty() {
        print::error(text!(
            "Without a grade of {least} or better: {}.",
            "评级未达到 {least} 的模型：{}。",
            names.join(", ")
        ));
    }
    !names.is_empty()
}
