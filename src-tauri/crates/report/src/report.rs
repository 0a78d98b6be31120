//! Which parts of a run each format gets, and in what order.

use crate::{Block, Findings, Format, Rows, charts, html, json, markdown, outline, spreadsheet, throughput};
use crate::{
    file::write_file_by,
    leaderboard::{Meanings, leaderboard},
    remarks::{keep_telling_samples, notices, remarks},
    throughput::Reader,
};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_charts::{Look, Sheet};
use tokenpace_core::{Core, Probes, Run, RunKind, RunState};

/// A stored run, with the samples that its report needs in this format, or in a terminal. A sweep's may be millions,
/// so they stay in the store but for those that the remarks tell of.
pub fn run_to_report(core: &Core, id: &str, format: Option<Format>) -> Result<Run> {
    let mut run = core.run_in_brief(id)?;
    if run.kind != RunKind::Load || run.state == RunState::Running {
        return if run.kind.policy().bulky { core.run(&run.id) } else { Ok(run) };
    }
    if matches!(format, None | Some(Format::Markdown | Format::Html)) {
        keep_telling_samples(core, &mut run)?;
    }
    Ok(run)
}

pub struct Report<'a> {
    pub core: &'a Core,
    pub run: &'a Run,
    pub findings: Findings,
    /// What qualifies the recommendation.
    pub caveat: Option<Text>,
}

impl Report<'_> {
    /// The result in a screenful, with the conclusion last, where a terminal leaves the eye.
    pub fn brief(&self) -> Vec<Block> {
        let leaderboard = if self.is_of_probes() {
            leaderboard(self.run, &self.findings.columns, Meanings::Below)
        } else {
            Vec::new()
        };
        [leaderboard, remarks(self.run), self.findings.blocks.clone(), self.verdict(), outline::label(self.run)]
            .concat()
    }

    pub fn render(&self, format: Format, look: &Look) -> Result<Vec<u8>> {
        let mut document = Vec::new();
        self.write(format, look, &mut document)?.map_err(Error::crashed).map(|()| document)
    }

    /// What was at `path` is replaced only by a whole report.
    pub fn save(&self, format: Format, look: &Look, path: &Path) -> Result<()> {
        write_file_by(path, |file| self.write(format, look, file))
    }

    /// The inner error is that of `out`. A CSV or JSON is written as it is made, however long the run.
    pub fn write(&self, format: Format, look: &Look, out: &mut dyn Write) -> Result<io::Result<()>> {
        let (title, mut out) = (outline::title(self.run), BufWriter::with_capacity(1 << 16, out));
        let written = match (format, &self.findings.csv) {
            (Format::Markdown, _) => {
                out.write_all(markdown::render(&title, &self.in_scripts_order(), look.language).as_bytes())
            }
            (Format::Html, _) => out.write_all(html::render(&title, &self.illustrated()?, look.language)?.as_bytes()),
            (Format::Json, _) => json::write(self.run, &self.findings, &mut out),
            (Format::Csv, Some(Rows { titles, row })) => spreadsheet::table(titles, (0..).map_while(row), &mut out),
            (Format::Csv, None) => spreadsheet::samples(self.core, self.run, &mut out)?,
            (Format::Svg, _) => out.write_all(self.sheet(look)?.svg().as_bytes()),
            (Format::Png, _) => out.write_all(&self.sheet(look)?.png()?),
        };
        Ok(written.and_then(|()| out.flush()))
    }

    fn sheet(&self, look: &Look) -> Result<Sheet> {
        let draw = |block: &Block| if let Block::Chart(data) = block { Some(data.draw(look)) } else { None };
        let charts = self.illustrated()?.iter().filter_map(draw).collect();
        Ok(Sheet::new(&outline::caption(self.run), &self.headline(), &notices(self.run), charts, look))
    }

    /// Sweeps and suites send requests of their own, which the standard tables do not describe.
    fn is_of_probes(&self) -> bool {
        self.run.kind.policy().graded
    }

    fn headline(&self) -> Text {
        self.core.headline(self.run).unwrap_or_else(|error| error.message)
    }

    fn verdict(&self) -> Vec<Block> {
        let has_own = self.findings.blocks.iter().any(|block| matches!(block, Block::Verdict(_)));
        if has_own { Vec::new() } else { outline::verdict(self.run, self.headline(), &self.caveat) }
    }

    fn head(&self) -> Vec<Block> {
        [outline::facts(self.run), outline::label(self.run), self.verdict(), self.leading_findings().to_vec()].concat()
    }

    /// A comparison's verdict goes ahead of the probes' tables and charts.
    fn leading_findings(&self) -> &[Block] {
        let verdicts = self.findings.blocks.iter().take_while(|block| matches!(block, Block::Verdict(_)));
        &self.findings.blocks[..verdicts.count()]
    }

    fn other_findings(&self) -> Vec<Block> {
        self.findings.blocks[self.leading_findings().len()..].to_vec()
    }

    fn grades(&self) -> Vec<Block> {
        let heading = match self.run.settings.probes {
            Probes::Ping => text!("Pings", "连通性"),
            _ => text!("Grades", "评级"),
        };
        [vec![Block::Heading(heading)], leaderboard(self.run, &self.findings.columns, Meanings::InColumn)].concat()
    }

    fn remarks(&self) -> Vec<Block> {
        let remarks = remarks(self.run);
        let heading = (!remarks.is_empty()).then(|| Block::Heading(text!("Failures and notes", "失败与说明")));
        heading.into_iter().chain(remarks).collect()
    }

    fn in_scripts_order(&self) -> Vec<Block> {
        let probes =
            self.is_of_probes().then(|| [throughput::tables(self.run, Reader::Script), self.grades()].concat());
        [self.head(), probes.unwrap_or_default(), self.other_findings(), self.remarks(), self.findings.appendix.clone()]
            .concat()
    }

    fn illustrated(&self) -> Result<Vec<Block>> {
        let (mut overview, mut tables) = (Vec::new(), Vec::new());
        if self.is_of_probes() {
            overview = self.grades();
            overview.extend(charts::models_compared(self.run).into_iter().map(Block::chart));
            overview.extend(charts::first_streams(self.core, self.run)?.map(Block::chart));
            if self.run.settings.probes != Probes::Ping {
                tables = throughput::tables(self.run, Reader::Person);
            }
        }
        // What bears out a verdict stands right under it.
        let body = if self.leading_findings().is_empty() {
            [overview, self.other_findings()]
        } else {
            [self.other_findings(), overview]
        };
        Ok([self.head(), body.concat(), self.remarks(), tables, self.findings.appendix.clone()].concat())
    }
}
