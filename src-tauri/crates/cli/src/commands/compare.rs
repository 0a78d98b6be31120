use crate::app::{App, Exit};
use crate::prompt_flags::PromptFlags;
use crate::run_flags::{OutputFlags, RequestFlags};
use crate::{follow::watch, live::Live, model_flags::ModelFlags, print};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Deserialize;
use strum::VariantNames;
use tokenpace_api::base::{Result, Text, text};
use tokenpace_api::core::{Event, Workload};
use tokenpace_api::cost::estimate;
use tokenpace_api::history::{Comparison, VERDICT_TOPIC, VerdictMetric, start_comparison};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tokenpace compare --provider demo --models quick,ignores-format")]
pub struct Args {
    /// What to compare: the start of the answer, the first token (reasoning included), the whole reply's time, tokens a second, or the grade's score
    /// zh: 对比指标：首个回答、首 token（含推理）、总耗时、每秒 token 数，或评级得分
    #[arg(long, value_name = "M", default_value_t = Comparison::default().metric, value_parser = metric_parser())]
    metric: VerdictMetric,
    /// Give up as undecided after this many rounds; a verdict takes about seven or more
    /// zh: 最多轮数，仍未分出胜负则结束；得出结论通常至少需要约七轮
    #[arg(long, value_name = "N", default_value_t = Comparison::default().max_rounds)]
    max_rounds: u32,
    #[command(flatten)]
    models: ModelFlags,
    #[command(flatten)]
    requests: RequestFlags,
    #[command(flatten)]
    prompts: PromptFlags,
    #[command(flatten)]
    output: OutputFlags,
}

fn metric_parser() -> impl TypedValueParser<Value = VerdictMetric> {
    PossibleValuesParser::new(VerdictMetric::VARIANTS).try_map(|name| name.parse())
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let comparison = Comparison { metric: args.metric, max_rounds: args.max_rounds };
    let core = app.core()?;
    let mut settings = args.requests.settings();
    settings.prompts.extend(args.prompts.read(core)?.into_iter().flatten());
    let settings = comparison.settings(settings)?;
    args.output.check()?;
    let models = args.models.choose(core)?;
    let spend = estimate(core, &models, &Workload::of_test(&settings))?.sentence;
    print::note(text!("If every round is needed: {spend}", "如果跑满所有轮次：{spend}"));
    args.models.confirm_requests(core, &models, settings.requests_per_model())?;

    let mut live = Live::new(app.json);
    let show = move |event: Option<&Event>| match event {
        Some(Event::Feature { topic, data, .. }) if topic == VERDICT_TOPIC && data["outcome"] == "undecided" => {
            live.say(&Text::deserialize(&data["sentence"]).unwrap_or_default());
        }
        _ => live.show(event),
    };
    let run = watch(app, || start_comparison(core, models, settings, comparison), show)?;
    let written = args.output.write(core, &run);
    app.show_run(&run)?;
    written.map(|()| Exit::of(&run))
}
