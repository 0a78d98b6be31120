//! The server's own figures, as columns and charts.

use crate::{Level, ServerLoad};
use tokenpace_base::{Text, Unit, text};

pub(crate) struct ServerFigure {
    pub title: Text,
    /// For a chart, which has no neighbours to explain it.
    pub long_title: Option<Text>,
    pub meaning: Text,
    pub unit: Unit,
    of: fn(&ServerLoad) -> Option<f64>,
}

impl ServerFigure {
    /// Those that the server gave at any of the levels.
    pub fn given<'a>(levels: impl Iterator<Item = &'a Level> + Clone) -> impl Iterator<Item = Self> {
        let all = [
            Self {
                title: text!("Running", "运行中"),
                long_title: None,
                meaning: text!(
                    "Requests that the server was working on, by its own metrics: the p90 of the readings.",
                    "服务器正在处理的请求数，来自其自身指标：各次读数的 p90。"
                ),
                unit: Unit::Count,
                of: |server| Some(server.running.into()),
            },
            Self {
                title: text!("Waiting", "排队中"),
                long_title: Some(text!("Waiting in the server's queue", "服务器队列中的请求")),
                meaning: text!(
                    "Requests in the server's queue, by its own metrics: the p90 of the readings.",
                    "服务器队列中的请求数，来自其自身指标：各次读数的 p90。"
                ),
                unit: Unit::Count,
                of: |server| Some(server.waiting.into()),
            },
            Self {
                title: text!("KV cache", "KV 缓存"),
                long_title: Some(text!("The server's KV cache in use", "服务器 KV 缓存占用")),
                meaning: text!(
                    "How much of the server's memory for contexts was in use: the p90 of the readings.",
                    "服务器用于存放上下文的内存的占用比例：各次读数的 p90。"
                ),
                unit: Unit::Share,
                of: |server| server.kv_cache_share,
            },
            Self {
                title: text!("Prefix hits", "前缀命中"),
                long_title: None,
                meaning: text!(
                    "The share of all prompt tokens that came from the prefix cache, by the server's own metrics.",
                    "全部提示词 token 中来自前缀缓存的比例，来自服务器自身指标。"
                ),
                unit: Unit::Share,
                of: |server| server.prefix_hit_share,
            },
        ];
        all.into_iter().filter(move |figure| levels.clone().any(|level| figure.at(level).is_some()))
    }

    pub fn at(&self, level: &Level) -> Option<f64> {
        (self.of)(level.server.as_ref()?)
    }
}
