//! Charts for the window, the reports and image export.
