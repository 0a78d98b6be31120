//! One tiny request, and exactly what went over the wire.

use crate::app::{App, Exit};
use crate::{endpoint_flags::EndpointFlags, print};
use tokenpace_api::base::Result;
use tokenpace_api::measure::Wire;

#[derive(clap::Args)]
pub struct Args {
    /// The same as --provider
    /// zh: 同 --provider
    #[arg(value_name = "PROVIDER", conflicts_with = "provider")]
    named: Option<String>,
    /// The model to ask [default: listed ones, until one answers]
    /// zh: 要请求的模型 [默认：依次尝试列出的模型，直到有一个回答]
    #[arg(long, value_name = "M")]
    model: Option<String>,
    /// Show the request and the reply as sent and received, without the key
    /// zh: 显示实际收发的请求和回复，不含密钥
    #[arg(long)]
    raw: bool,
    /// Print only the request, as a curl command that reads $TOKENPACE_API_KEY
    /// zh: 只把请求输出为 curl 命令，其中的密钥取自 $TOKENPACE_API_KEY
    #[arg(long, conflicts_with = "raw")]
    curl: bool,
    #[command(flatten)]
    endpoint: EndpointFlags,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let core = app.core()?;
    let provider = EndpointFlags { provider: args.named.or(args.endpoint.provider), ..args.endpoint }.open(core)?;
    let trial = core.try_provider(&provider, args.model.as_deref())?;
    app.show(&trial, || {
        if args.curl {
            print::lines(trial.wire.curl.as_deref().unwrap_or_default());
            return print::note(&trial.sentence);
        } else if args.raw {
            show_wire(&trial.wire);
        }
        print::line(&trial.sentence);
    })?;
    Ok(Exit::Done.missed_if(!trial.ok))
}

fn show_wire(wire: &Wire) {
    let message = |mark: char, first_line: String, headers: &[(String, String)], body: &str| {
        print::line(format_args!("{mark} {first_line}"));
        headers.iter().for_each(|(name, value)| print::line(format_args!("{mark} {name}: {value}")));
        print::lines(&format!("\n{}\n\n", body.trim_end()));
    };
    message('>', format!("POST {}", wire.url), &wire.request_headers, &wire.request_body);
    if let Some(status) = wire.status {
        message('<', format!("HTTP {status}"), &wire.response_headers, &wire.response_body);
    }
}
