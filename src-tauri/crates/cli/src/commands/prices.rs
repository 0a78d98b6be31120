use crate::app::{App, Exit};
use crate::{language::say, model_flags::ModelFlags, print};
use serde_json::json;
use tokenpace_api::base::{Result, Text, Unit, text};
use tokenpace_api::core::{Core, ModelRef, Names};
use tokenpace_api::cost::{
    ModelPrice, Price, Prices, catalogue_address, catalogue_info, fetch_catalogue, own_prices, set_prices,
};
use tokenpace_api::report::figure;

#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = say(text!("Prices are US dollars a million tokens.

Examples:
  tokenpace prices                                 Your own prices
  tokenpace prices --provider openrouter --all
  tokenpace prices set --model openai/gpt-5-mini --input 0.25 --output 2
  tokenpace prices fetch", "价格的单位是美元 / 百万 token。

示例：
  tokenpace prices                                 你自己设置的价格
  tokenpace prices --provider openrouter --all
  tokenpace prices set --model openai/gpt-5-mini --input 0.25 --output 2
  tokenpace prices fetch"))
)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    models: ModelFlags,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Set your own price, in US dollars a million tokens; it outranks every other
    /// zh: 设置你自己的价格（美元 / 百万 token），优先于其他来源
    Set {
        /// For input
        /// zh: 输入的价格
        #[arg(long, value_name = "USD")]
        input: f64,
        /// For output
        /// zh: 输出的价格
        #[arg(long, value_name = "USD")]
        output: f64,
        /// For cached input [default: as input]
        /// zh: 缓存输入的价格 [默认：同输入]
        #[arg(long, value_name = "USD")]
        cached: Option<f64>,
        /// For reasoning [default: as output]
        /// zh: 推理的价格 [默认：同输出]
        #[arg(long, value_name = "USD")]
        reasoning: Option<f64>,
        #[command(flatten)]
        models: ModelFlags,
    },
    /// Remove your own price
    /// zh: 删除你自己设置的价格
    Unset(ModelFlags),
    /// Fetch the catalogue of prices from models.dev, and keep it
    /// zh: 从 models.dev 获取价格目录并保存
    Fetch,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let prices = match args.action {
        Some(Action::Fetch) => {
            let info = fetch_catalogue(core, &catalogue_address())?;
            app.show(&info, || {
                print::line(text!(
                    "The catalogue has prices for {} models.",
                    "价格目录中有 {} 个模型的价格。",
                    info.priced_models
                ))
            })?;
            return Ok(Exit::Done);
        }
        Some(Action::Set { input, output, cached, reasoning, models }) => {
            change(core, &models, Some(Price { input, output, cached_input: cached, reasoning }))?
        }
        Some(Action::Unset(models)) => change(core, &models, None)?,
        None if args.models.is_given() => look_up(core, &args.models.choose(core)?)?,
        None => own_prices(core)?,
    };
    let (catalogue, names) = (catalogue_info(core)?, core.names()?);
    app.show(&json!({"prices": prices, "catalogue": catalogue}), || {
        match prices.is_empty() {
            true => print::line(text!(
                "You have set no prices. To see a provider's: tokenpace prices --provider P --all",
                "你还没有设置价格。查看某个服务商的价格：tokenpace prices --provider 服务商 --all"
            )),
            false => print::rows(
                [
                    text!("Model", "模型"),
                    text!("Input", "输入"),
                    text!("Cached", "缓存输入"),
                    text!("Output", "输出"),
                    text!("Reasoning", "推理"),
                    text!("From", "来源"),
                ],
                prices.iter().map(|price| row(&names, price)),
            ),
        }
        print::note(match &catalogue {
            Some(info) => {
                text!(
                    "A million tokens each. The catalogue is from {}.",
                    "均为每百万 token 的价格。价格目录获取于 {}。",
                    print::time(info.fetched_at)
                )
            }
            None => {
                text!(
                    "A million tokens each. For more prices, fetch the models.dev catalogue: tokenpace prices fetch",
                    "均为每百万 token 的价格。从 models.dev 获取更多价格：tokenpace prices fetch"
                )
            }
        });
    })?;
    Ok(Exit::Done)
}

fn change(core: &Core, flags: &ModelFlags, price: Option<Price>) -> Result<Vec<ModelPrice>> {
    let models = flags.choose(core)?;
    set_prices(core, &models.iter().map(|model| (model.clone(), price)).collect::<Vec<_>>())?;
    look_up(core, &models)
}

fn look_up(core: &Core, models: &[ModelRef]) -> Result<Vec<ModelPrice>> {
    let mut prices = Prices::new(core);
    models.iter().map(|model| prices.learn(model).and_then(|_| prices.describe(model))).collect()
}

fn row(names: &Names, ModelPrice { provider, model, tariff, source }: &ModelPrice) -> Vec<Text> {
    let rates = tariff
        .as_ref()
        .map(|tariff| tariff.price)
        .map(|it| [Some(it.input), it.cached_input, Some(it.output), it.reasoning]);
    let rates = rates.unwrap_or_default().map(|rate| figure(Unit::Dollars, rate));
    [Text::verbatim(names.of(&ModelRef::new(provider, model)))]
        .into_iter()
        .chain(rates)
        .chain([source.clone()])
        .collect()
}
