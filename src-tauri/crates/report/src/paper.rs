//! A report that is not of one run.

use crate::{Block, Format, Table, html, json_text, markdown, spreadsheet};
use tokenpace_base::{Error, Result, Text};
use tokenpace_charts::{Chart, Look, Sheet};

pub struct Paper {
    pub title: Text,
    pub headline: Text,
    pub blocks: Vec<Block>,
    pub csv: Table,
    pub json: serde_json::Value,
}

impl Paper {
    pub fn render(&self, format: Format, look: &Look) -> Result<Vec<u8>> {
        let blocks = [vec![Block::Verdict(self.headline.clone())], self.blocks.clone()].concat();
        Ok(match format {
            Format::Markdown => markdown::render(&self.title, &blocks, look.language).into(),
            Format::Html => html::render(&self.title, &blocks, look.language)?.into(),
            Format::Json => json_text(&self.json).into(),
            Format::Csv => {
                let mut csv = Vec::new();
                spreadsheet::table(&self.csv.titles, self.csv.rows.iter().cloned(), &mut csv)
                    .map_err(Error::crashed)?;
                csv
            }
            Format::Svg | Format::Png => {
                let draw = |block: &Block| if let Block::Chart(data) = block { Some(data.draw(look)) } else { None };
                let charts: Vec<Chart> = blocks.iter().filter_map(draw).collect();
                let sheet = Sheet::new(&self.title, &self.headline, &[], charts, look);
                if format == Format::Png { sheet.png()? } else { sheet.svg().into() }
            }
        })
    }
}
