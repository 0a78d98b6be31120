mod applying;
mod choosing;
mod exporting;
mod support;
mod weights;
