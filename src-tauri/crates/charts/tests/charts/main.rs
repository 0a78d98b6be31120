mod drawing;
mod examples;
mod units;
