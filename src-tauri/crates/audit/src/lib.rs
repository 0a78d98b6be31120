//! The routing audit: its files and its HTTP server.
