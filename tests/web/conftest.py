from tests.station import phone, photographed, station, stations

__all__ = ["phone", "photographed", "station", "stations"]
