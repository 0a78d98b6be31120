//! A provider's list of models.

use crate::connection::client;
use crate::failure::{Destination, Failure};
use crate::unzip::Unzip;
use crate::{Endpoint, ListedModel, Problem};
use reqwest::RequestBuilder;
use serde_json::Value;
use std::collections::BTreeMap;
use std::time::Duration;
use tokenpace_base::{Error, Result};

const MOST_PAGES: u32 = 200;
const LARGEST_PAGE: usize = 16 << 20;

impl Endpoint {
    /// Every page of the listing, sorted by id and without duplicates.
    pub async fn list_models(&self, timeout: Duration) -> Result<Vec<ListedModel>> {
        self.listing(timeout).await.map_err(|failure| Error::failed(failure.message()))
    }

    /// As `list_models`, for a caller that tells failures apart.
    pub async fn listing(&self, timeout: Duration) -> Result<Vec<ListedModel>, Failure> {
        let client = client(self).map_err(|error| Problem::NoAccess { error: error.message })?;
        let destination = Destination { endpoint: self, model: "" };
        let listing = &self.protocol().dialect().listing;
        let mut models = BTreeMap::new();
        let mut cursor: Option<(String, String)> = None;
        for _ in 0..MOST_PAGES {
            let paging = cursor.as_ref().map(|(name, value)| (name.as_str(), value.as_str()));
            let url = self.url_of(listing.path, listing.query.into_iter().chain(paging));
            let page = self.page(client.get(url).timeout(timeout)).await?;
            let listed = (listing.models)(&page).ok_or_else(|| destination.foreign_body(""))?;
            for mut model in listed {
                model.id = self.redactor().in_reply(&model.id).into_owned();
                models.insert(model.id.clone(), model);
            }
            let next = (listing.next_page)(&page);
            if next.is_none() || next == cursor {
                return Ok(models.into_values().collect());
            }
            cursor = next;
        }
        Err(Problem::EndlessListing { pages: MOST_PAGES }.into())
    }

    /// The JSON at the endpoint's own URL.
    pub async fn document(&self, timeout: Duration) -> Result<Value> {
        let request = client(self)?.get(self.base().clone()).timeout(timeout);
        self.page(request).await.map_err(|failure| Error::failed(failure.message()))
    }

    pub(crate) async fn page(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let body = self.page_text(request).await?;
        serde_json::from_str(&body).map_err(|_| Destination { endpoint: self, model: "" }.foreign_body(&body))
    }

    pub(crate) async fn page_text(&self, request: RequestBuilder) -> Result<String, Failure> {
        let destination = Destination { endpoint: self, model: "" };
        let mut response =
            request.headers(self.headers.clone()).send().await.map_err(|error| destination.transport(&error))?;
        let (mut body, mut unzip) = (Vec::new(), Unzip::default());
        while let Some(bytes) = response.chunk().await.map_err(|error| destination.transport(&error))? {
            unzip.append(&bytes, &mut body, LARGEST_PAGE);
            if body.len() > LARGEST_PAGE {
                return Err(Problem::TooLarge { mib: (LARGEST_PAGE >> 20) as u32 }.into());
            }
        }
        let body = String::from_utf8_lossy(&body);
        if !response.status().is_success() {
            return Err(destination.http(response.status().as_u16(), response.headers(), &body));
        }
        Ok(body.into())
    }
}
