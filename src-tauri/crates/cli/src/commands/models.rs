use crate::app::{App, Exit};
use crate::{endpoint_flags::EndpointFlags, print};
use serde_json::json;
use tokenpace_api::base::{Result, Text, Unit, text};
use tokenpace_api::measure::ListedModel;
use tokenpace_api::report::figure;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tokenpace models nim --filter mistral\n  tokenpace models --url http://localhost:11434 --protocol ollama"
)]
pub struct Args {
    /// The same as --provider
    /// zh: 同 --provider
    #[arg(value_name = "PROVIDER", conflicts_with = "provider")]
    named: Option<String>,
    /// Only the models whose id contains this
    /// zh: 只列出 ID 中含有此文本的模型
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// Embedding, speech and image models too
    /// zh: 同时列出嵌入、语音和图像模型
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    endpoint: EndpointFlags,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let endpoint = EndpointFlags { provider: args.named.or(args.endpoint.provider), ..args.endpoint };
    let provider = endpoint.open(core)?;
    let list = match core.list_models(&provider) {
        Err(error) if !core.provider(&provider)?.typed_models.is_empty() => {
            print::warning(error);
            core.known_models(&provider)?
        }
        listed => listed?,
    };
    let mut models = list.listed;
    for typed in &list.typed {
        if models.iter().all(|model| model.id != *typed) {
            models.push(ListedModel::new(typed, Some(true)));
        }
    }
    let filter = args.filter.to_lowercase();
    models.retain(|model| (model.chat || args.all) && model.id.to_lowercase().contains(&filter));
    app.show(&json!({ "provider": core.provider(&provider)?.id, "models": models }), || show(&models))?;
    Ok(Exit::Done)
}

fn show(models: &[ListedModel]) {
    if models.iter().all(|model| model.chat && model.price.is_none() && model.context_tokens.is_none()) {
        models.iter().for_each(|model| print::line(&model.id));
    } else {
        let row = |model: &ListedModel| {
            vec![
                Text::verbatim(&model.id),
                if model.chat { text!("chat", "对话") } else { text!("other", "其他") },
                figure(Unit::Count, model.context_tokens.map(f64::from)),
                figure(Unit::Dollars, model.price.map(|price| price.input)),
                figure(Unit::Dollars, model.price.map(|price| price.output)),
            ]
        };
        let titles = [
            text!("Model", "模型"),
            text!("Kind", "类型"),
            text!("Context", "上下文"),
            text!("In, per million", "输入（每百万）"),
            text!("Out, per million", "输出（每百万）"),
        ];
        print::rows(titles, models.iter().map(row));
    }
    if models.is_empty() {
        print::note(text!("No model matches.", "没有符合条件的模型。"));
    }
}
