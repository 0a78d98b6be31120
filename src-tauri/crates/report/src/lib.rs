//! A stored run as Markdown, CSV, JSON, HTML or a picture.
