//! Verdicts, trends, changes, and the exchange of history.
