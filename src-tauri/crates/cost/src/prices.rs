//! Finds a model's price: the user's own, else the provider's listing, else the catalogue.

use crate::catalogue::{Catalogue, Entry};
use crate::{Price, PriceSource, Tariff};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use tokenpace_base::{Error, Result, Text, text};
use tokenpace_core::{Core, ModelRef, ModelResult, Preset, Provider, demo_price};
use tokenpace_measure::{ListedModel, Url};
use ts_rs::TS;

const OWN: &str = "price";

#[derive(Clone, Debug, Serialize, TS)]
pub struct ModelPrice {
    pub provider: String,
    pub model: String,
    pub tariff: Option<Tariff>,
    /// Where the price is from, or that there is none.
    pub source: Text,
}

#[derive(Serialize, Deserialize)]
struct OwnPrice {
    model: ModelRef,
    price: Price,
}

/// A provider may be given by a handle, and the one of a stored run may be gone.
fn provider_id(core: &Core, model: &ModelRef) -> String {
    core.provider(&model.provider).map_or_else(|_| model.provider.clone(), |provider| provider.id)
}

/// Under today's name of the provider.
pub(crate) fn shown_name(core: &Core, model: &ModelRef) -> Result<String> {
    Ok(core.names()?.of(&ModelRef::new(provider_id(core, model), &model.model)))
}

fn key(core: &Core, model: &ModelRef) -> String {
    format!("{}/{}", provider_id(core, model), model.model)
}

pub fn own_prices(core: &Core) -> Result<Vec<ModelPrice>> {
    let mut prices = Prices::new(core);
    core.store().all::<OwnPrice>(OWN)?.iter().map(|own| prices.describe(&own.model)).collect()
}

/// Sets the user's own price, which outranks every other. `None` removes it.
pub fn set_price(core: &Core, model: &ModelRef, price: Option<Price>) -> Result<()> {
    set_prices(core, &[(model.clone(), price)])
}

/// As [`set_price`], for all of them or none.
pub fn set_prices(core: &Core, prices: &[(ModelRef, Option<Price>)]) -> Result<()> {
    let mut changes = Vec::new();
    for (model, price) in prices {
        if price.is_some_and(|price| !price.is_valid()) {
            return Err(Error::invalid(text!(
                "The price of {0} must be US dollars a million tokens, from 0 up.",
                "{0} 的价格单位是美元/百万 token，不能小于 0。",
                model.model
            )));
        }
        let own = price.map(|price| OwnPrice { model: ModelRef::new(provider_id(core, model), &model.model), price });
        changes.push((key(core, model), own));
    }
    core.store().write(|db| {
        changes.iter().try_for_each(|(name, own)| match own {
            Some(own) => db.put(OWN, name, own),
            None => db.remove(OWN, name).map(drop),
        })
    })
}

/// Looks up many models, reading each provider, each listing and the catalogue once. It contacts nobody.
pub struct Prices<'a> {
    core: &'a Core,
    providers: HashMap<String, Result<Provider>>,
    listings: HashMap<String, HashMap<String, ListedModel>>,
    catalogue: Option<Catalogue>,
}

impl<'a> Prices<'a> {
    pub fn new(core: &'a Core) -> Self {
        Self { core, providers: HashMap::new(), listings: HashMap::new(), catalogue: None }
    }

    pub fn of(&mut self, model: &ModelRef) -> Result<Option<Tariff>> {
        let provider = self.known(&model.provider)?;
        self.tariff(&provider, &model.model)
    }

    /// Takes a provider that is gone too, whose models keep the prices that the user gave them.
    pub fn describe(&mut self, model: &ModelRef) -> Result<ModelPrice> {
        let tariff = self.at(model, "")?;
        let source = tariff.as_ref().map_or_else(|| text!("unknown", "未知"), |tariff| tariff.source.name());
        Ok(ModelPrice { provider: provider_id(self.core, model), model: model.model.clone(), tariff, source })
    }

    /// The price that a cap in money needs. Asks the provider for its listing if none is known.
    pub fn required(&mut self, model: &ModelRef) -> Result<Tariff> {
        let name = shown_name(self.core, model)?;
        self.learn(model)?.ok_or_else(|| {
            Error::invalid(text!(
                "A cap in money needs the price of {name}. Enter it under Prices, or with `tokenpace prices set`.",
                "按金额设上限需要知道 {name} 的价格。请在“价格”中填写，或使用 `tokenpace prices set`。"
            ))
        })
    }

    /// As [`Self::of`], but first asks a provider whose models were never listed.
    pub fn learn(&mut self, model: &ModelRef) -> Result<Option<Tariff>> {
        let id = self.known(&model.provider)?.id;
        if !self.listings.contains_key(&id) && self.of(model)?.is_none() && self.listing(&id)?.is_empty() {
            // A provider that has no listing has no price in it either.
            self.core.list_models(&model.provider).ok();
            self.listings.remove(&id);
        }
        self.of(model)
    }

    pub fn of_result(&mut self, result: &ModelResult) -> Result<Option<Tariff>> {
        self.at(&result.target, &result.url)
    }

    /// The price of a model that was reached at `url`, even if its provider is gone or was never saved.
    pub fn at(&mut self, model: &ModelRef, url: &str) -> Result<Option<Tariff>> {
        let provider = self.provider(&model.provider, url);
        self.tariff(&provider, &model.model)
    }

    /// As [`Self::of_result`], but never the user's own price.
    pub(crate) fn published_for(&mut self, result: &ModelResult) -> Result<Option<Tariff>> {
        let provider = self.provider(&result.target.provider, &result.url);
        self.published(&provider, &result.target.model)
    }

    /// The model's context size, where its provider or the catalogue states one.
    pub fn context_tokens(&mut self, model: &ModelRef) -> Result<Option<u32>> {
        let provider = self.known(&model.provider)?;
        match self.listing(&provider.id)?.get(&model.model).and_then(|listed| listed.context_tokens) {
            None => Ok(self.catalogued(&provider, &model.model)?.context_tokens),
            listed => Ok(listed),
        }
    }

    fn known(&mut self, id: &str) -> Result<Provider> {
        self.providers.entry(id.into()).or_insert_with(|| self.core.provider(id)).clone()
    }

    /// A stored run's provider may be gone, or have been named by its URL alone.
    fn provider(&mut self, id: &str, url: &str) -> Provider {
        self.known(id).unwrap_or_else(|_| {
            let preset = Url::parse(url).ok().and_then(|url| Preset::at(&url)).map(|preset| preset.id.clone());
            let mut unsaved = Provider::default();
            (unsaved.id, unsaved.url, unsaved.preset) = (id.into(), url.into(), preset);
            unsaved
        })
    }

    fn tariff(&mut self, provider: &Provider, model: &str) -> Result<Option<Tariff>> {
        if let Some(own) = self.core.store().get::<OwnPrice>(OWN, &format!("{}/{model}", provider.id))? {
            return Ok(Some(Tariff::new(own.price, PriceSource::User)));
        }
        self.published(provider, model)
    }

    fn published(&mut self, provider: &Provider, model: &str) -> Result<Option<Tariff>> {
        let listed = match provider.is_simulated() {
            true => demo_price(model).map(|price| Tariff::new(price.into(), PriceSource::Simulated)),
            false => self.listing(&provider.id)?.get(model).and_then(listed_tariff),
        };
        if listed.is_some() {
            return Ok(listed);
        }
        // A local address alone proves nothing: it may be a gateway to a paid provider, as Ollama is for cloud models.
        if provider.is_free() || provider.preset().is_some_and(|preset| preset.local && !model.ends_with("cloud")) {
            return Ok(Some(Tariff::new(Price::default(), PriceSource::NoCharge)));
        }
        Ok(self.catalogued(provider, model)?.tariff)
    }

    fn listing(&mut self, id: &str) -> Result<&HashMap<String, ListedModel>> {
        if !self.listings.contains_key(id) {
            let listed = self.core.last_listing(id)?.listed;
            self.listings.insert(id.into(), listed.into_iter().map(|model| (model.id.clone(), model)).collect());
        }
        Ok(&self.listings[id])
    }

    fn catalogued(&mut self, provider: &Provider, model: &str) -> Result<Entry> {
        let catalogue = self.catalogue.take().map_or_else(|| Catalogue::cached(self.core), Ok)?;
        Ok(self.catalogue.insert(catalogue).entry(provider, model).cloned().unwrap_or_default())
    }
}

fn listed_tariff(model: &ListedModel) -> Option<Tariff> {
    let long_input = model.long_input.iter().map(|&(above, price)| (above, price.into())).collect();
    Some(Tariff { price: model.price?.into(), long_input, source: PriceSource::Listing })
}
