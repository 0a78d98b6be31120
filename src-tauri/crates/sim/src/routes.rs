//! Decides what a request gets.

use crate::{
    Model, Options, Protocol, Record, Request, Script,
    bill::{Charge, Turn},
    body::{PacedBody, Recorder, Timetable},
    cache::{Memory, Reading},
    connection::Connection,
    limiter::Limiter,
    listing::listing,
    lock, reply, strict, wire,
};
use http_body_util::{BodyExt, Limited};
use hyper::{Response, Version, body::Incoming};
use serde_json::json;
use std::{
    error::Error,
    sync::{Arc, Mutex},
    time::Instant,
};
use tokio::sync::Semaphore;

const LARGEST_REQUEST: usize = 64 << 20;

/// A model with what it remembers between requests.
pub(crate) struct Hosted {
    pub model: Arc<Model>,
    pub dollars: f64,
    requests: u64,
    memory: Memory,
}

impl Hosted {
    pub fn new(model: Model) -> Self {
        Self { model: Arc::new(model), dollars: 0.0, requests: 0, memory: Memory::default() }
    }

    /// The vendor's words, where it refuses the request.
    fn next_turn(&mut self, protocol: Protocol, request: &Request) -> Result<Turn, String> {
        self.requests += 1;
        strict::check(&self.model, protocol, request)?;
        let habits = &self.model.habits;
        let mut reading = self.memory.read(request, habits.cache);
        self.memory.shrink_to(habits.cached_prompts.unwrap_or(usize::MAX));
        if let Some(most) = habits.cuts_at.filter(|most| reading.tokens > *most) {
            reading = Reading { tokens: most, ..Reading::default() };
        }
        match habits.context.filter(|most| reading.tokens > *most) {
            Some(most) => Err(strict::too_long(protocol, reading.tokens, most)),
            None => Ok(Turn::new(self.requests, &self.model, protocol, reading)),
        }
    }
}

/// Everything that outlives a restart.
pub(crate) struct Site {
    pub options: Options,
    pub models: Mutex<Vec<Hosted>>,
    pub records: Mutex<Vec<Arc<Mutex<Record>>>>,
    limiter: Mutex<Limiter>,
    slots: Option<Arc<Semaphore>>,
}

enum Route {
    Generate(Protocol),
    List(Protocol),
    Health,
    Other,
}

impl Site {
    pub fn new(options: Options, models: Vec<Model>) -> Self {
        Self {
            models: Mutex::new(models.into_iter().map(Hosted::new).collect()),
            records: Mutex::default(),
            limiter: Mutex::default(),
            slots: options.slots.map(|slots| Arc::new(Semaphore::new(slots))),
            options,
        }
    }

    pub async fn respond(
        self: Arc<Self>,
        incoming: hyper::Request<Incoming>,
        connection: Arc<Connection>,
        arrived: Instant,
    ) -> Result<Response<PacedBody>, Box<dyn Error + Send + Sync>> {
        let (head, body) = incoming.into_parts();
        let mut request = Request::new(&head, &Limited::new(body, LARGEST_REQUEST).collect().await?.to_bytes());
        let route = self.route(head.uri.path(), &mut request);
        let recorder = self.record(&request, connection, head.version == Version::HTTP_2, arrived);
        let mut timetable = self.answer(&route, &request, arrived, &recorder);

        let (mut origin, mut slot) = (arrived, None);
        if let (Some(slots), Route::Generate(_), 200) = (&self.slots, route, timetable.status) {
            slot = Some(slots.clone().acquire_owned().await?);
            origin = Instant::now();
        }
        if !timetable.head_at.is_zero() {
            tokio::time::sleep_until((origin + timetable.head_at).into()).await;
        }
        recorder.note(|record| record.status = timetable.status);
        let response = Response::builder().status(timetable.status);
        let response =
            timetable.headers.drain(..).fold(response, |response, (name, value)| response.header(name, value));
        Ok(response.body(PacedBody::new(timetable, origin, recorder, slot))?)
    }

    fn record(&self, request: &Request, connection: Arc<Connection>, http2: bool, arrived: Instant) -> Recorder {
        let record = self.options.record.then(|| {
            let record = Arc::new(Mutex::new(Record {
                request: request.clone(),
                connection: connection.number,
                http2,
                status: 0,
                arrived,
                first_token: None,
                last_token: None,
                tokens: 0,
                input_tokens: 0,
                cached_tokens: 0,
                written_tokens: 0,
                output_tokens: 0,
                dollars: 0.0,
                ended: None,
            }));
            lock(&self.records).push(record.clone());
            record
        });
        Recorder { record, connection }
    }

    fn route(&self, path: &str, request: &mut Request) -> Route {
        let under = |usual| path.strip_prefix(self.options.base_path.as_deref().unwrap_or(usual));
        let (v1, v1beta) = (under("/v1"), under("/v1beta"));
        if request.method == "POST" {
            let gemini_model = v1beta.and_then(|p| p.strip_prefix("/models/")?.strip_suffix(":streamGenerateContent"));
            let protocol = match v1 {
                Some("/chat/completions") => Protocol::Chat,
                Some("/responses") => Protocol::Responses,
                Some("/messages") => Protocol::Anthropic,
                _ if gemini_model.is_some() => Protocol::Gemini,
                _ if path == "/api/chat" => Protocol::Ollama,
                _ => return Route::Other,
            };
            request.read_generation(protocol, gemini_model.map(|id| id.replace("%2F", "/")).as_deref());
            return Route::Generate(protocol);
        }
        match (v1, v1beta, path) {
            _ if self.options.no_listing => Route::Other,
            (Some("/models"), ..) if request.header("anthropic-version").is_some() => Route::List(Protocol::Anthropic),
            (Some("/models"), ..) if request.header("x-goog-api-key").is_none() => Route::List(Protocol::Chat),
            (_, Some("/models"), _) => Route::List(Protocol::Gemini),
            (.., "/api/tags") => Route::List(Protocol::Ollama),
            (.., "/health") => Route::Health,
            _ => Route::Other,
        }
    }

    fn answer(&self, route: &Route, request: &Request, arrived: Instant, recorder: &Recorder) -> Timetable {
        match *route {
            Route::Generate(protocol) | Route::List(protocol) if !self.admits(protocol, request) => {
                wire::wrong_key(protocol).into()
            }
            Route::Generate(protocol) => {
                let (passes, headers) = match self.options.rate_limit {
                    Some((limit, window)) => lock(&self.limiter).admit(limit, window, arrived),
                    None => (true, Vec::new()),
                };
                let mut timetable = match passes {
                    true => self.generate(protocol, request, recorder),
                    false => wire::error(protocol, 429, "Rate limit reached for requests.").into(),
                };
                timetable.headers.extend(headers);
                timetable
            }
            Route::List(protocol) => {
                let hosted = lock(&self.models);
                let models: Vec<_> =
                    hosted.iter().map(|hosted| &*hosted.model).filter(|model| !model.habits.unlisted).collect();
                Script::json(200, &listing(protocol, &models, request, self.options.page_size)).into()
            }
            Route::Health => Script::json(200, &json!({"status": "ok"})).into(),
            Route::Other => match &self.options.other_paths {
                Some(answer) => answer(request).into(),
                None => Script::status(404).header("content-type", "text/plain").send(0, "404 page not found").into(),
            },
        }
    }

    fn admits(&self, protocol: Protocol, request: &Request) -> bool {
        let given = match protocol {
            Protocol::Anthropic => request.header("x-api-key"),
            Protocol::Gemini => request.header("x-goog-api-key"),
            _ => request.header("authorization").and_then(|value| value.strip_prefix("Bearer ")),
        };
        self.options.key.as_deref().is_none_or(|key| given == Some(key))
    }

    fn generate(&self, protocol: Protocol, request: &Request, recorder: &Recorder) -> Timetable {
        if !request.body.is_object() {
            return wire::error(protocol, 400, "The body is not a JSON object.").into();
        }
        let is_asked = |hosted: &&mut Hosted| hosted.model.id == request.model;
        let Some(model) = lock(&self.models).iter_mut().find(is_asked).map(|hosted| hosted.model.clone()) else {
            return wire::error(protocol, 404, &format!("The model '{}' was not found.", request.model)).into();
        };
        let relayed = model.habits.relay.pass_on(request);
        let (request, unread) = relayed.as_ref().map_or((request, 0), |(passed, unread)| (passed, *unread));
        let cut = model.habits.cuts_at.and_then(|most| request.cut_to(most));
        let request = cut.as_ref().unwrap_or(request);
        let turn = lock(&self.models).iter_mut().find(is_asked).map(|hosted| hosted.next_turn(protocol, request));
        let turn = match turn {
            Some(Ok(turn)) if model.chat => model.habits.relay.count_input(turn, unread),
            Some(Err(refusal)) => return wire::error(protocol, 400, &refusal).into(),
            _ => return wire::error(protocol, 400, "This model does not support chat.").into(),
        };
        let (timetable, charge) = match (model.script)(turn.number, request) {
            Some(script) => (script.into(), Charge::default()),
            None => reply::timetable(&model, protocol, request, &turn),
        };
        if let Some(hosted) = lock(&self.models).iter_mut().find(is_asked) {
            hosted.dollars += charge.dollars;
        }
        recorder.note(|record| {
            (record.input_tokens, record.cached_tokens) = (turn.input_tokens, turn.cached_tokens);
            (record.written_tokens, record.output_tokens) = (turn.written_tokens, charge.output_tokens);
            record.dollars = charge.dollars;
        });
        timetable
    }
}
