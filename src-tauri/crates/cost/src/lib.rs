//! Prices, estimates and spend, in US dollars. A cost that is not known is `None`, never 0.

mod budget;
pub mod calls;
mod catalogue;
mod estimate;
mod gate;
mod past;
mod price;
mod prices;
mod spend;

pub use budget::{Budget, Reservation};
pub use catalogue::{CatalogueInfo, catalogue_address, catalogue_info, fetch_catalogue};
pub use estimate::{BatchSize, Estimate, estimate, estimate_by, sizes};
pub use gate::{Gate, Sent, SpendingCap};
pub use past::remember_prices;
pub use price::{Price, PriceSource, Tariff, Tokens, cost_of, dollars, reached_a_model};
pub use prices::{ModelPrice, Prices, own_prices, set_price, set_prices};
pub use spend::{RunSpend, Spend, spend_of_run, tariffs_of_run};
