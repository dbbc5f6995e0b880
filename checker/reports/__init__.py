"""Results as files, pages and terminal text. Users' text stays text in all of them."""
