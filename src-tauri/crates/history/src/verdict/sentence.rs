//! A verdict in words.

use super::comparison::VerdictMetric;
use super::record::{Out, Placing, VerdictOutcome, VerdictRecord};
use tokenpace_base::{Text, Unit, text};
use tokenpace_stats::{Delta, Interval};

pub(super) fn status(placing: &Placing, outcome: VerdictOutcome) -> Text {
    match (&placing.out, outcome) {
        (Some(Out::BeatenIn(round)), _) => text!("Beaten in round {round}", "第 {round} 轮出局"),
        (Some(Out::Untestable(_) | Out::NoFigure), _) => text!("Could not be compared", "无法参与对比"),
        (None, VerdictOutcome::Winner) => text!("Winner", "胜出"),
        (None, VerdictOutcome::Tie) => text!("Tied", "并列"),
        (None, VerdictOutcome::Undecided) => text!("Undecided", "未分胜负"),
    }
}

pub(super) struct Wording<'a> {
    pub record: &'a VerdictRecord,
    /// By lane.
    pub names: &'a [String],
    pub is_over: bool,
}

impl Wording<'_> {
    pub fn name(&self, placing: &Placing) -> &str {
        self.names.get(placing.lane).map_or("", String::as_str)
    }

    pub fn sentence(&self) -> Text {
        let standings = &self.record.standings;
        let compared: Vec<&Placing> = standings.iter().filter(|placing| self.why_left_out(placing).is_none()).collect();
        let result = match (&compared[..], self.record.outcome) {
            ([first, second, ..], VerdictOutcome::Winner) => self.winner(first, second, compared.len()),
            ([first, second, ..], VerdictOutcome::Tie) => self.tie(first, second),
            ([first, second, ..], VerdictOutcome::Undecided) => self.undecided(first, second),
            _ => text!("Undecided: fewer than two models could be compared.", "未分胜负：能参与对比的模型不足两个。"),
        };
        let left_out = standings.iter().filter_map(|placing| {
            Some(text!("{} is left out:", "{} 未参与对比：", self.name(placing)).then(self.why_left_out(placing)?))
        });
        left_out.take(2).fold(result, Text::then)
    }

    fn why_left_out(&self, placing: &Placing) -> Option<Text> {
        match placing.out.as_ref()? {
            Out::BeatenIn(_) => None,
            Out::Untestable(problem) => Some(problem.sentence()),
            Out::NoFigure if self.record.metric == VerdictMetric::Ttfa => Some(text!(
                "Its replies hold no answer text; raise the cap on output tokens, or compare the first token instead.",
                "它的回复中没有回答文本；请提高输出 token 上限，或改为对比首 token。"
            )),
            Out::NoFigure => Some(text!(
                "Its replies arrive all at once, so they have no speed; compare latency instead.",
                "它的回复是一次性返回的，没有速度可言；请改为对比总耗时。"
            )),
        }
    }

    fn winner(&self, first: &Placing, second: &Placing, models: usize) -> Text {
        let (a, b, rounds) = (self.name(first), self.name(second), self.record.rounds);
        let opening = match (models, self.record.metric) {
            _ if second.interval.is_none_or(|interval| interval.low < 1.0) => {
                text!("{a} wins after {rounds} rounds.", "{rounds} 轮后，{a} 胜出。")
            }
            (2, VerdictMetric::Score) => {
                text!("{a} is better, decided in {rounds} rounds.", "{a} 更好（{rounds} 轮得出结论）。")
            }
            (2, _) => text!("{a} is faster, decided in {rounds} rounds.", "{a} 更快（{rounds} 轮得出结论）。"),
            (_, VerdictMetric::Score) => text!(
                "{a} is the best of {models}, decided in {rounds} rounds.",
                "{a} 在 {models} 个模型中最好（{rounds} 轮得出结论）。"
            ),
            _ => text!(
                "{a} is the fastest of {models}, decided in {rounds} rounds.",
                "{a} 在 {models} 个模型中最快（{rounds} 轮得出结论）。"
            ),
        };
        let margin = second
            .ratio
            .zip(second.interval)
            .map(|(ratio, interval)| margin(self.record.metric, a, b, ratio, interval));
        margin
            .into_iter()
            .chain(self.difference(first, second))
            .chain(self.failures([first, second]))
            .fold(opening, Text::then)
    }

    fn tie(&self, first: &Placing, second: &Placing) -> Text {
        let tied: Vec<&str> =
            self.record.standings.iter().filter(|it| it.out.is_none()).map(|it| self.name(it)).collect();
        let (last, others) = tied.split_last().unwrap_or((&"", &[]));
        let (label, rounds) = (self.record.metric.figure().label().in_sentence(), self.record.rounds);
        let opening = Text {
            en: format!(
                "A tie after {rounds} rounds: {} and {last} are within 5 % in {}.",
                others.join(", "),
                label.en
            ),
            zh: format!("{rounds} 轮后判为平局：{} 和 {last} 的{}相差不超过 5%。", others.join("、"), label.zh),
        };
        let margin = second.ratio.zip(second.interval).map(|(ratio, Interval { low, high })| {
            text!(
                "The ratio is {ratio:.2} (95 % interval {low:.2} to {high:.2}).",
                "比值为 {ratio:.2}（95% 区间 {low:.2} 至 {high:.2}）。"
            )
        });
        margin
            .into_iter()
            .chain(self.difference(first, second))
            .chain(self.failures([first, second]))
            .fold(opening, Text::then)
    }

    fn undecided(&self, first: &Placing, second: &Placing) -> Text {
        let (a, b, rounds) = (self.name(first), self.name(second), self.record.rounds);
        let opening = match (rounds, self.is_over) {
            (0, false) => return text!("Waiting for the first round to end.", "正在等待第一轮结束。"),
            (0, true) => return text!("Undecided: no round was completed.", "未分胜负：没有完成任何一轮。"),
            (1, _) => text!("Undecided after one round.", "1 轮后仍未分胜负。"),
            _ => text!("Undecided after {rounds} rounds.", "{rounds} 轮后仍未分胜负。"),
        };
        let margin = match second.ratio.zip(second.interval) {
            Some((_, Interval { low, high })) if low < 1.0 && high > 1.0 => {
                let behind = 1.0 / low;
                Some(text!(
                    "{a} may be up to {high:.2} times as good as {b}, or {b} up to {behind:.2} times as good as {a}.",
                    "{a} 最多可能是 {b} 的 {high:.2} 倍，{b} 最多也可能是 {a} 的 {behind:.2} 倍。"
                ))
            }
            Some((ratio, interval)) => Some(margin(self.record.metric, a, b, ratio, interval).then(text!(
                "With failures and the number of models allowed for, that does not settle it.",
                "但计入失败和模型数量之后，这还不足以下结论。"
            ))),
            None if self.is_over && rounds > first.failed_rounds + second.failed_rounds => Some(text!(
                "It takes about seven rounds that both answer to say how large the difference can be.",
                "大约需要七轮双方都作答，才能判断差距可能有多大。"
            )),
            None => second
                .ratio
                .filter(|ratio| !self.is_over && *ratio > 1.0)
                .map(|_| text!("{a} leads so far, which may be chance.", "{a} 暂时领先，但可能是偶然。")),
        };
        margin
            .into_iter()
            .chain(self.difference(first, second))
            .chain(self.failures([first, second]))
            .fold(opening, Text::then)
    }

    /// Of times only. It gives or takes the longer side of the interval.
    fn difference(&self, first: &Placing, second: &Placing) -> Option<Text> {
        let unit = Some(self.record.metric.figure().unit()).filter(|unit| *unit == Unit::Milliseconds)?;
        let Delta { value, interval } = second.difference?;
        let Interval { low, high } = interval?;
        let [size, doubt] = [value.abs(), (value - low).max(high - value)].map(|ms| unit.format(ms));
        let slower = self.name(if value < 0.0 { first } else { second });
        Some(if low > 0.0 || high < 0.0 {
            text!("{slower} takes {size} longer, give or take {doubt}.", "{slower} 多用 {size}，误差 ±{doubt}。")
        } else {
            text!("The difference is {size}, give or take {doubt}.", "两者相差 {size}，误差 ±{doubt}。")
        })
    }

    fn failures(&self, placings: [&Placing; 2]) -> impl Iterator<Item = Text> {
        placings.into_iter().filter(|placing| placing.failed_rounds > 0).map(|placing| {
            let (name, failed, rounds) = (self.name(placing), placing.failed_rounds, placing.rounds);
            text!("{name} failed {failed} of its {rounds} rounds.", "{name} 在 {rounds} 轮中失败了 {failed} 轮。")
        })
    }
}

/// Says it from the side of whichever did better.
fn margin(metric: VerdictMetric, a: &str, b: &str, ratio: f64, Interval { low, high }: Interval) -> Text {
    let (a, b, ratio, low, high) =
        if ratio >= 1.0 { (a, b, ratio, low, high) } else { (b, a, 1.0 / ratio, 1.0 / high, 1.0 / low) };
    let claim = match metric {
        VerdictMetric::Ttfa => text!(
            "{b} takes {ratio:.2} times as long as {a} to start answering",
            "{b} 开始作答的耗时是 {a} 的 {ratio:.2} 倍"
        ),
        VerdictMetric::Ttft => text!(
            "{b} takes {ratio:.2} times as long as {a} to its first token",
            "{b} 的首 token 耗时是 {a} 的 {ratio:.2} 倍"
        ),
        VerdictMetric::Latency => {
            text!("{b} takes {ratio:.2} times as long as {a} to finish", "{b} 的总耗时是 {a} 的 {ratio:.2} 倍")
        }
        VerdictMetric::Speed => {
            text!("{a} writes {ratio:.2} times as fast as {b}", "{a} 的生成速度是 {b} 的 {ratio:.2} 倍")
        }
        VerdictMetric::Score => {
            text!("{a} scores {ratio:.2} times as high as {b}", "{a} 的得分是 {b} 的 {ratio:.2} 倍")
        }
    };
    claim.then(text!("(95 % interval {low:.2} to {high:.2}).", "（95% 区间 {low:.2} 至 {high:.2}）。"))
}
