"""From a map's tags to a `RoadNetwork`, for one profile."""
