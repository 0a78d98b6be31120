mod weights;

use crate::app::{App, Exit};
use crate::{confirm::confirm, interrupt, print};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;
use tokenpace_api::base::{DASH, Error, Result, Text, Unit, text};
use tokenpace_api::core::plain_json;
use tokenpace_api::measure::{CancellationToken, Metric};
use tokenpace_api::openclaw::Environment;
use tokenpace_api::report::median_cell;
use tokenpace_api::report::{figure, write_file};
use tokenpace_api::routing::{
    Candidate, DEFAULT_PROFILE, Format, Query, Role, Route, accept_finding, apply, export, preview, route,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace route --weights agent --min-quality 80
  tokenpace route export litellm --output config.yaml
  tokenpace route apply --weights agent --exclude nim/tiny-model")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// default, agent, batch, or your own
    /// zh: 权重：default、agent、batch 或自定义权重
    #[arg(long, global = true, visible_alias = "profile", value_name = "NAME", default_value = DEFAULT_PROFILE)]
    weights: String,
    /// With the agent weights: what an hour of waiting is worth, in US dollars [default: as in the window, or 10]
    /// zh: 使用 agent 权重时，一小时等待的价值（美元）[默认：窗口中的设置，或 10]
    #[arg(long, global = true, value_name = "USD")]
    hour_worth: Option<f64>,
    /// How far back to look
    /// zh: 回看多少天
    #[arg(long, global = true, value_name = "N", default_value_t = Query::default().days)]
    days: u32,
    /// How many fallbacks to choose
    /// zh: 备用数量
    #[arg(long, global = true, value_name = "N", default_value_t = Query::default().fallbacks)]
    fallbacks: u32,
    /// Take only models that passed this percentage of their newest quality suite
    /// zh: 质量下限：只选最近一次质量测试的通过率达到此百分比的模型
    #[arg(long, global = true, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    min_quality: Option<u8>,
    /// Your own choice of primary, as provider/model
    /// zh: 自行指定主力，写成 服务商/模型
    #[arg(long, global = true, value_name = "M")]
    primary: Option<String>,
    /// Models to leave out, as provider/model
    /// zh: 要排除的模型，写成 服务商/模型
    #[arg(long, global = true, value_name = "A,B", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Choose among the demo's simulated models
    /// zh: 在演示的模拟模型中选择
    #[arg(long, global = true)]
    demo: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the route as OpenClaw's or LiteLLM's config
    /// zh: 把路由输出为 OpenClaw 或 LiteLLM 的配置
    Export {
        /// Whose config to write
        /// zh: 配置的格式
        #[arg(value_parser = format_parser())]
        format: Format,
        /// Write it to this file
        /// zh: 写入此文件
        #[arg(long, short, value_name = "F")]
        output: Option<PathBuf>,
    },
    /// Show the change to OpenClaw's config, check the models, and make it
    /// zh: 显示对 OpenClaw 配置的更改，检查模型后应用
    Apply {
        /// Show the change, and stop there
        /// zh: 只显示更改，不应用
        #[arg(long)]
        dry_run: bool,
        /// Agree to the change
        /// zh: 同意此更改
        #[arg(long, short)]
        yes: bool,
    },
    /// Accept a fault that a check-up found, so that it no longer keeps the model out
    /// zh: 接受体检发现的问题，使模型不再因此被排除
    Accept {
        /// As provider/model
        /// zh: 写成 服务商/模型
        model: String,
        /// As the check-up names it, such as context or identity
        /// zh: 体检项目的名称，例如 context 或 identity
        check: String,
        /// Take the acceptance back
        /// zh: 撤回接受
        #[arg(long)]
        undo: bool,
    },
    /// List the weight profiles, or keep one of your own
    /// zh: 列出各组权重，或保存自定义权重
    Weights(weights::Args),
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["openclaw", "litellm"]).try_map(|name| serde_json::from_value::<Format>(name.into()))
}

pub fn run(mut args: Args, app: &App) -> Result<Exit> {
    match args.action.take() {
        None => show(app, &args.route(app)?),
        Some(Action::Weights(weights)) => weights::run(weights, app),
        Some(Action::Accept { model, check, undo }) => {
            accept(app, &args.route(app)?, &model, &check, !undo)?;
            show(app, &args.route(app)?).map(|_| Exit::Done)
        }
        Some(Action::Apply { dry_run, yes }) => change_openclaw(app, &args.route(app)?, dry_run, yes),
        Some(Action::Export { format, output }) => {
            let exported = export(app.core()?, &Environment::current(), &args.route(app)?, format)?;
            output.iter().try_for_each(|file| write_file(file, exported.content.as_bytes()))?;
            app.show(&exported, || {
                match &output {
                    Some(file) => print::wrote(file),
                    None => print::lines(exported.content.trim_end()),
                }
                exported.notes.iter().for_each(print::note);
            })?;
            Ok(Exit::Done)
        }
    }
}

impl Args {
    fn route(&self, app: &App) -> Result<Route> {
        let query = Query {
            weights: self.weights.clone(),
            hour_worth: self.hour_worth,
            days: self.days,
            fallbacks: self.fallbacks,
            quality_floor: self.min_quality.map(|percent| f64::from(percent) / 100.0),
            simulated: self.demo,
            ..Query::default()
        };
        let plain = route(app.core()?, &query)?;
        if self.primary.is_none() && self.exclude.is_empty() {
            return Ok(plain);
        }
        let primary = self.primary.as_ref().map(|name| find(&plain, name)).transpose()?.map(|it| it.model.clone());
        let excluded = self.exclude.iter().map(|name| Ok(find(&plain, name)?.model.clone())).collect::<Result<_>>()?;
        route(app.core()?, &Query { primary, excluded, ..query })
    }
}

/// By `provider/model`, or by a model's name where one provider alone has it.
fn find<'a>(route: &'a Route, name: &str) -> Result<&'a Candidate> {
    let name = name.trim();
    let exact = route.models.iter().find(|model| model.name == name || model.model.full_name() == name);
    let bare: Vec<_> = route.models.iter().filter(|model| model.model.name() == name).collect();
    exact.or(bare.first().copied().filter(|_| bare.len() == 1)).ok_or_else(|| {
        Error::not_found(text!(
            "“{name}” is not one recently tested model; write it as `tokenpace route` lists it.",
            "“{name}”不对应某一个最近测试过的模型；请按 `tokenpace route` 列出的名称填写。"
        ))
    })
}

fn accept(app: &App, route: &Route, name: &str, check: &str, accepted: bool) -> Result<()> {
    let model = find(route, name)?;
    let faults =
        model.checkup.iter().flat_map(|it| &it.faults).filter(|fault| plain_json(&fault.check) == check.trim());
    let faults: Vec<_> = faults.collect();
    if faults.is_empty() {
        return Err(Error::not_found(text!(
            "{name} has no fault “{check}” on record; `tokenpace route --json` lists each model's under checkup.",
            "{name} 没有记录在案的“{check}”问题；`tokenpace route --json` 在 checkup 下列出各模型的问题。"
        )));
    }
    let core = app.core()?;
    faults.into_iter().try_for_each(|fault| accept_finding(core, &fault.run_id, fault.lane, fault.check, accepted))
}

fn show(app: &App, route: &Route) -> Result<Exit> {
    app.show(route, || {
        let label = if route.simulated { text!("Simulated: ", "模拟数据：") } else { Text::default() };
        print::line(format_args!("{label}{}", route.sentence));
        if !route.models.is_empty() {
            let by_races = route.hour_worth.is_some();
            let [first, second] = if by_races {
                [text!("A task", "每个任务"), text!("Cost", "费用")]
            } else {
                [text!("Grade", "评级"), text!("First answer", "首个回答")]
            };
            let titles = [
                text!("Role", "角色"),
                text!("Model", "模型"),
                first,
                second,
                text!("Quality", "质量"),
                text!("Runs", "运行次数"),
                text!("Why", "原因"),
            ];
            print::rows(titles, route.models.iter().enumerate().map(|(place, model)| row(place, model, by_races)));
        } else if route.has_other_kind && !route.simulated {
            print::note(text!("For the demo's simulated models, add --demo.", "要查看演示的模拟模型，请加 --demo。"));
        }
        route.caveat.iter().for_each(print::note);
    })?;
    Ok(Exit::Done.missed_if(route.primary.is_none()))
}

fn row(place: usize, model: &Candidate, by_races: bool) -> Vec<Text> {
    let role = match model.role {
        Role::Primary => text!("primary", "主力"),
        Role::Fallback => text!("fallback {place}", "备用 {place}"),
        _ => Text::default(),
    };
    let summary = &model.summary;
    let partial = if summary.partial { text!(" partial", "（不完整）") } else { Text::default() };
    let [first, second] = if by_races {
        let facts = model.agent.as_ref().map(|agent| &agent.facts);
        let (time, cost) = (facts.and_then(|it| Some(it.task_s? * 1e3)), facts.and_then(|it| it.cost_per_task));
        [figure(Unit::Milliseconds, time), figure(Unit::Dollars, cost)]
    } else {
        let grade = summary
            .grade
            .zip(summary.score)
            .map(|(grade, score)| text!("{grade} {score}{partial}", "{grade} {score}{partial}"));
        [grade.unwrap_or_else(|| Text::verbatim(DASH)), median_cell(summary, Metric::TtfaMs)]
    };
    vec![
        role,
        Text::verbatim(&model.name),
        first,
        second,
        figure(Unit::Share, model.quality.as_ref().map(|quality| quality.share)),
        Text::verbatim(model.runs.to_string()),
        model.reason.clone(),
    ]
}

fn change_openclaw(app: &App, route: &Route, dry_run: bool, yes: bool) -> Result<Exit> {
    let environment = Environment::current();
    let shown = preview(&environment, route)?;
    let change = &shown.change;
    let say = |words: Text| if app.json { print::note(words) } else { print::line(words) };
    say(text!("{0} in {1}", "{1} 中的 {0}", change.setting, change.file.display()));
    for (sign, setting) in [('-', &change.before), ('+', &change.after)].into_iter().filter(|_| shown.is_needed) {
        setting.lines().for_each(|line| say(Text::verbatim(format!("{sign} {line}"))));
    }
    shown.notes.iter().for_each(print::note);
    if dry_run || !shown.is_needed {
        let outcome = if shown.is_needed {
            text!("Nothing was changed.", "未作任何更改。")
        } else {
            text!("OpenClaw uses this route already.", "OpenClaw 已在使用此线路。")
        };
        return app.show(&shown, || print::line(outcome)).map(|()| Exit::Done);
    }
    confirm(
        text!(
            "Check each model with a tool round trip at an agent's context size, then make this change?",
            "先按智能体的上下文长度对每个模型做一次工具调用检查，再应用此更改。是否继续？"
        ),
        yes,
    )?;
    let stop = CancellationToken::new();
    let stopping = stop.clone();
    interrupt::on_ctrl_c(move || stopping.cancel());
    let outcome = apply(app.core()?, &environment, route, (&change.before, &change.after), &stop)?;
    app.show(&outcome, || {
        outcome.checks.iter().for_each(|checked| print::line(&checked.check.sentence));
        print::line(&outcome.sentence);
        let is_unfit = |link: &&Candidate| outcome.checks.iter().any(|it| it.model == link.model && !it.check.fit);
        let unfit: Vec<_> = route.models.iter().filter(is_unfit).map(|link| link.name.as_str()).collect();
        if !unfit.is_empty() {
            print::note(text!("Add: --exclude '{}'", "请加上：--exclude '{}'", unfit.join(",")));
        }
    })?;
    match outcome.applied {
        Some(_) => Ok(Exit::Done),
        None if stop.is_cancelled() => Ok(Exit::Interrupted),
        None => Ok(Exit::Missed),
    }
}
