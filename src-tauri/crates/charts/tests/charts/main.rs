mod colors;
mod drawing;
mod examples;
mod units;
