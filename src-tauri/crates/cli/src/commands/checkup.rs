//! `tokenpace checkup`: whether endpoints deliver what they charge for.

use crate::app::{App, Exit};
use crate::model_flags::{ModelFlags, with_provider};
use crate::run_flags::{OutputFlags, TurnFlag, tokens};
use crate::{follow::follow, print};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;
use tokenpace_api::base::Result;
use tokenpace_api::checkup::{Check, Checkup, Options, start};
use tokenpace_api::core::{Core, checkup_demo};
use tokenpace_api::cost::Prices;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace checkup --provider demo
  tokenpace checkup --model relay/gpt-5 --max-cost 0.50 -o report.html
  tokenpace checkup --model relay/gpt-5 --only identity --reference openai/gpt-5")]
pub struct Args {
    /// Run only these checks [default: all but identity]
    /// zh: 只进行这些检查 [默认：除 identity 以外的全部]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = PossibleValuesParser::new(Check::VARIANTS).try_map(|name| name.parse::<Check>()))]
    only: Vec<Check>,
    /// The longest prompt to try, in tokens [default: 32k]
    /// zh: 最长提示词（token）[默认：32k]
    #[arg(long, value_name = "N", value_parser = tokens)]
    context: Option<u32>,
    /// Add the identity check, against this endpoint, such as the vendor's own
    /// zh: 加做身份检查，以此端点为参照，例如厂商的官方端点
    #[arg(long, value_name = "PROVIDER/MODEL")]
    reference: Option<String>,
    /// Add the identity check, against each endpoint's own first fingerprint
    /// zh: 加做身份检查，以各端点自己的首个指纹为参照
    #[arg(long, conflicts_with = "reference")]
    fingerprint: bool,
    /// Send no probe that could pass this many US dollars in all
    /// zh: 花费上限（美元），可能超出上限的探测不会发送
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Show the estimate, and send nothing
    /// zh: 只显示预估，不发送请求
    #[arg(long)]
    preview: bool,
    /// Seconds for each request [default: 180]
    /// zh: 每个请求的时限（秒）[默认：180]
    #[arg(long, value_name = "S")]
    timeout: Option<f64>,
    #[command(flatten)]
    turns: TurnFlag,
    #[command(flatten)]
    models: ModelFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    args.output.check()?;
    let core = app.core()?;
    let (models, options) = (args.models.choose_with_demo(core, checkup_demo)?, args.options(core)?);
    let mut prices = Prices::new(core);
    models.iter().chain(&options.reference).try_for_each(|model| prices.learn(model).map(drop))?;
    let preview = options.preview(core, &models)?;
    if args.preview {
        return app.show(&preview, || print::line(&preview.sentence)).map(|()| Exit::Done);
    }
    print::note(&preview.sentence);
    args.models.confirm_requests(core, &models, preview.requests)?;
    let run = follow(app, || start(core, models, options))?;
    let written = args.output.write(core, &run);
    app.show_run(&run)?;
    written?;
    let checkup = Checkup::of(&run)?;
    Ok(Exit::of(&run).missed_if(checkup.has_fault() || checkup.checked_nothing))
}

impl Args {
    fn options(&self, core: &Core) -> Result<Options> {
        let usual = Options::default();
        let mut checks = if self.only.is_empty() { usual.checks } else { self.only.clone() };
        checks.extend(self.fingerprint.then_some(Check::Identity));
        Ok(Options {
            checks,
            context: self.context.unwrap_or(usual.context),
            reference: self.reference.as_deref().map(|name| with_provider(core, name)).transpose()?,
            max_cost: self.max_cost,
            timeout_s: self.timeout,
            take_turns: self.turns.take_turns.unwrap_or_default(),
        })
    }
}
