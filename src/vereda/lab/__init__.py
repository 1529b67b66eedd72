"""The browser lab: a local server that runs the searches, and a page that replays them."""
