"""OpenStreetMap and places in; routes and isochrones out."""
