//! How a model treats an agent: its cache, its prices and its tool calls.

use crate::{Model, relay::Relay};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cache {
    #[default]
    None,
    /// Quicker, reported and cheaper.
    Honest,
    /// Reported and cheaper, but the whole prompt takes its time.
    NoQuicker,
    /// Quicker, but reports and bills no cached tokens.
    BilledInFull,
    /// Quicker, and gives no count at all, as a default vLLM.
    Unreported,
    /// Where writes are billed, each request pays for one and none gains by it.
    NeverRead,
}

/// A way to get a tool call wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miscall {
    UnknownTool,
    /// Gemini and Ollama, which parse a call before they send it, report an error instead.
    BrokenJson,
    /// JSON that does not fit the schema.
    WrongArguments,
    NoCall,
}

/// A departure from the protocol that real servers make. The first five are of chat alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oddity {
    /// A call ends in `stop`.
    StopFinish,
    NoFinish,
    NoIndex,
    IndexFromOne,
    NewIdEachPiece,
    /// A call's name, then silence, then all its arguments.
    WholeArguments,
    /// The finish reason of a call, and no call.
    FinishWithoutCall,
    /// The cache is added to an input count that held it already. The bill is right.
    CountedTwice,
}

/// US dollars a million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub input: f64,
    pub cached_input: f64,
    pub output: f64,
}

impl Price {
    /// Anthropic's rate for a cache that lasts five minutes.
    pub(crate) fn written_input(self) -> f64 {
        1.25 * self.input
    }
}

#[derive(Clone, Default)]
pub(crate) struct Habits {
    pub cache: Cache,
    pub cached_prompts: Option<usize>,
    pub price: Option<Price>,
    pub reports_cost: bool,
    pub refuses_tools: bool,
    pub refuses_tool_results: bool,
    pub padding: Option<f64>,
    pub terseness: Option<f64>,
    pub miscalls: Vec<(u64, Miscall)>,
    pub context: Option<usize>,
    pub cuts_at: Option<usize>,
    pub oddities: Vec<Oddity>,
    pub unlisted: bool,
    pub relay: Relay,
}

impl Model {
    fn with(mut self, change: impl FnOnce(&mut Habits)) -> Self {
        change(&mut self.habits);
        self
    }

    /// The start that a prompt shares with a recent one needs no prefill and is reported as cached.
    pub fn prefix_cache(self) -> Self {
        self.cache(Cache::Honest)
    }

    pub fn cache(self, cache: Cache) -> Self {
        self.with(|habits| habits.cache = cache)
    }

    /// The cache has room for so many conversations, and drops the one that was used longest ago.
    pub fn cache_holds(self, conversations: usize) -> Self {
        self.with(|habits| habits.cached_prompts = Some(conversations))
    }

    /// US dollars a million tokens, for the bill and for the listings that have a place for them.
    pub fn price(self, input: f64, cached_input: f64, output: f64) -> Self {
        self.with(|habits| habits.price = Some(Price { input, cached_input, output }))
    }

    pub fn listed_price(&self) -> Option<Price> {
        self.habits.price
    }

    /// Gives each request's cost with its counts, as OpenRouter does.
    pub fn reports_cost(self) -> Self {
        self.with(|habits| habits.reports_cost = true)
    }

    pub fn refuses_tools(self) -> Self {
        self.with(|habits| habits.refuses_tools = true)
    }

    /// Makes a call, and answers 400 to its result.
    pub fn refuses_tool_results(self) -> Self {
        self.with(|habits| habits.refuses_tool_results = true)
    }

    /// Reports and bills this many times the true input and output.
    pub fn padded(self, factor: f64) -> Self {
        self.with(|habits| habits.padding = Some(factor))
    }

    /// Writes this share of what is asked for in a call's arguments.
    pub fn terse(self, share: f64) -> Self {
        self.with(|habits| habits.terseness = Some(share))
    }

    /// Gets the calls of requests `n`, `2n`, `3n` and so on wrong. Can be given several times.
    pub fn miscall_every(self, n: u64, miscall: Miscall) -> Self {
        self.with(|habits| habits.miscalls.push((n, miscall)))
    }

    /// Lists this context size, and refuses a longer prompt.
    pub fn context(self, tokens: usize) -> Self {
        self.with(|habits| habits.context = Some(tokens))
    }

    /// Drops the start of a longer prompt without a word.
    pub fn cuts_at(self, tokens: usize) -> Self {
        self.with(|habits| habits.cuts_at = Some(tokens))
    }

    /// Can be given several times.
    pub fn oddity(self, oddity: Oddity) -> Self {
        self.with(|habits| habits.oddities.push(oddity))
    }

    /// Answers to its name, and is in no listing.
    pub fn unlisted(self) -> Self {
        self.with(|habits| habits.unlisted = true)
    }
}
