"""From results to words, tables, charts and pages."""
