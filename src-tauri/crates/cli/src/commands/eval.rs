use crate::app::{App, Exit};
use crate::prompt_flags::{sample_parser, say_what_was_read};
use crate::run_flags::TurnFlag;
use crate::{follow::follow, model_flags::ModelFlags, print, run_flags::OutputFlags};
use serde_json::json;
use tokenpace_api::base::{Error, Result, Text, text};
use tokenpace_api::core::{Core, ModelRef};
use tokenpace_api::cost::{Prices, estimate};
use tokenpace_api::quality::{
    BUILTIN, Baseline, Evaluation, Question, Sampling, Source, SuitePlan, Table, excerpt, find_table, start_suite,
};

const PINNED: &str = "pinned";
const CASES_SHOWN: usize = 6;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tokenpace eval --provider demo --models quick,thinks-first,ignores-format
  tokenpace eval --suite cases.xlsx --preview
  tokenpace eval --provider nim --models ministral-14b --pin
  tokenpace eval --provider nim --models ministral-14b --baseline pinned")]
pub struct Args {
    /// `builtin`, a saved suite, or a file of prompts or cases [default: the baseline's, or builtin]
    /// zh: `builtin`（内置）、已保存的测试集，或提示词、用例文件 [默认：基线所用的测试集，或 builtin]
    #[arg(long, value_name = "S")]
    suite: Option<String>,
    /// Compare with this run, or with the suite's `pinned` one, and exit with 1 on a real drop
    /// zh: 与该次运行或测试集的基线（`pinned`）比较，确有下降则以退出码 1 结束
    #[arg(long, value_name = "ID")]
    baseline: Option<String>,
    /// Make this run the suite's baseline, unless it misses --baseline
    /// zh: 把本次运行设为测试集的基线，除非未通过 --baseline
    #[arg(long)]
    pin: bool,
    /// Fixes the built-in suite's cases [default: the baseline's, or a new one], or those drawn from your own [default: 1]
    /// zh: 随机种子，用于固定内置测试集的用例 [默认：基线的种子，或新种子]，或自定义测试集的抽取结果 [默认：1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Draw N of your own suite's cases at random [default: all, or 1000 of a very large file]
    /// zh: 从自定义测试集中随机抽取 N 个用例 [默认：全部；文件很大时取 1000 个]
    #[arg(long, value_name = "N", requires = "suite", value_parser = sample_parser())]
    sample: Option<usize>,
    /// Ask for a last line “Answer: …” in the prompts of your own suite, so that fewer answers are unclear
    /// zh: 在自定义测试集的提示词中要求最终答案行“Answer: …”，以减少待定的回答
    #[arg(long, requires = "suite")]
    final_line: bool,
    /// Show the cases, and the estimate for any models named, without running them
    /// zh: 只显示用例，以及所指定模型的预估费用，不运行
    #[arg(long)]
    preview: bool,
    /// The cap on output tokens [default: 1024]
    /// zh: 输出 token 上限 [默认：1024]
    #[arg(long, value_name = "N")]
    max_tokens: Option<u32>,
    /// Seconds for each request [default: 60]
    /// zh: 每个请求的时限（秒）[默认：60]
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
    let plan = args.plan(core)?;
    let questions: Vec<_> = plan.source.cases()?.iter().map(Question::from).collect();
    let mut prices = Prices::new(core);
    plan.models.iter().try_for_each(|model| prices.learn(model).map(drop))?;
    let estimate = estimate(core, &plan.models, &plan.workload()?)?;
    if args.preview {
        let estimate = (!plan.models.is_empty()).then_some(estimate);
        app.show(&json!({"suite": plan.source.name(), "cases": questions, "estimate": estimate}), || {
            print::rows(
                [
                    text!("#", "#"),
                    text!("Prompt", "提示词"),
                    text!("Expected", "期望"),
                    text!("System", "系统提示词"),
                    text!("With", "附带"),
                ],
                (1..).zip(&questions).map(row),
            );
            estimate.iter().for_each(|estimate| print::line(&estimate.sentence));
        })?;
        return Ok(Exit::Done);
    }
    let cases = if questions.len() == 1 { "case" } else { "cases" };
    let (suite, count, spend) = (plan.source.name(), questions.len(), &estimate.sentence);
    print::note(text!("{suite}: {count} {cases} a model. {spend}", "{suite}：每个模型 {count} 个用例。{spend}"));
    args.models.confirm_requests(core, &plan.models, questions.len() as u32)?;
    let run = follow(app, || start_suite(core, plan))?;

    let written = args.output.write(core, &run);
    let evaluation = Evaluation::of(core, &run)?;
    if app.json {
        app.show_run(&run)?;
    } else {
        let mut summary = evaluation.summary();
        // A terminal leaves the eye at the end, so the verdict goes there.
        summary.rotate_left(1);
        print::line("");
        print::blocks(&[evaluation.cases(CASES_SHOWN), summary, tokenpace_api::report::label(&run)].concat());
        for result in &run.models {
            result
                .summary
                .notices
                .iter()
                .for_each(|notice| print::note(text!("{}: {notice}", "{}：{notice}", result.name)));
        }
        if evaluation.models.iter().any(|model| model.tally.unclear > 0) {
            print::note(text!(
                "To settle an unclear answer: tokenpace suites settle {} CASE right|wrong",
                "判定待定的回答：tokenpace suites settle {} 用例编号 right|wrong",
                run.id
            ));
        }
        print::note(text!(
            "Saved as {0}; for charts: tokenpace show {0} -o report.html",
            "已保存为 {0}；查看图表：tokenpace show {0} -o report.html",
            run.id
        ));
    }
    written?;
    let exit = Exit::of(&run).missed_if(args.baseline.is_some() && evaluation.misses_baseline());
    if args.pin && exit == Exit::Done {
        Baseline::load(core, &run.id)?.pin(core)?;
        print::note(text!("Pinned as this suite's baseline.", "已设为此测试集的基线。"));
    }
    Ok(exit)
}

impl Args {
    fn plan(&self, core: &Core) -> Result<SuitePlan> {
        let named =
            self.baseline.as_deref().filter(|id| *id != PINNED).map(|id| Baseline::load(core, id)).transpose()?;
        let source = self.source(core, named.as_ref())?;
        let plan = SuitePlan::new(self.chosen_models(core)?, source);
        let plan = SuitePlan {
            max_tokens: self.max_tokens,
            timeout_s: self.timeout,
            take_turns: self.turns.take_turns.unwrap_or_default(),
            ..plan
        };
        let baseline = match named {
            None if self.seed.is_none() || matches!(plan.source, Source::Own { .. }) => {
                Baseline::pinned(core, &plan.source, plan.is_simulated())?
            }
            named => named,
        };
        match baseline {
            Some(baseline) => Ok(plan.against(&baseline)),
            None if self.baseline.is_none() => Ok(plan),
            None => Err(Error::invalid(text!(
                "No run of these cases is pinned; run them with --pin first.",
                "这些用例还没有基线；请先加 --pin 运行一次。"
            ))),
        }
    }

    fn source(&self, core: &Core, baseline: Option<&Baseline>) -> Result<Source> {
        match (self.suite.as_deref(), baseline) {
            (None | Some(BUILTIN), _) if self.seed.is_some() && self.baseline.is_some() => Err(Error::invalid(text!(
                "--seed cannot be used with --baseline, whose cases are asked again.",
                "--seed 不能与 --baseline 同用，因为会重新提问基线的用例。"
            ))),
            (Some(BUILTIN), _) if self.sample.is_some() => {
                Err(Error::invalid(text!("--sample is for your own suites.", "--sample 只适用于自定义测试集。")))
            }
            (None, Some(baseline)) => Ok(baseline.source().clone()),
            (None | Some(BUILTIN), _) => Ok(self.seed.map_or_else(Source::fresh, Source::builtin)),
            (Some(name), _) => {
                let sampling = Sampling { size: self.sample, seed: self.seed, ..Sampling::SUITE };
                let table = find_table(core, name, sampling).inspect(say_what_was_read)?;
                Table { final_line: table.final_line || self.final_line, ..table }.into_source()
            }
        }
    }

    fn chosen_models(&self, core: &Core) -> Result<Vec<ModelRef>> {
        if self.preview && !self.models.is_given() { Ok(Vec::new()) } else { self.models.choose(core) }
    }
}

fn row((number, question): (u32, &Question)) -> Vec<Text> {
    let expected = question.expected.clone().unwrap_or_else(|| text!("(not checked)", "（未检查）"));
    vec![
        Text::verbatim(number.to_string()),
        excerpt(&question.prompt),
        Text::by_language(|language| excerpt(expected.get(language)).en),
        excerpt(question.system.as_deref().unwrap_or_default()),
        sent_with(question),
    ]
}

fn sent_with(question: &Question) -> Text {
    let (earlier, images) = question.context.as_ref().map_or((0, 0), |it| (it.earlier.len(), it.all_images().count()));
    let counts = [
        (earlier, text!("earlier turn", "条历史消息")),
        (question.tools.len(), text!("tool", "个工具")),
        (images, text!("image", "张图片")),
    ];
    let named = |(count, what): (usize, Text)| {
        let plural = if count == 1 { "" } else { "s" };
        text!("{count} {what}{plural}", "{count} {what}")
    };
    let parts: Vec<Text> = counts.into_iter().filter(|(count, _)| *count > 0).map(named).collect();
    Text::join(&parts, &text!(", ", "、"))
}
