"""The clients of Wikidata's two services, as the settings describe them."""

from negkb.live.api import WikidataApi
from negkb.live.cache import Cache
from negkb.live.endpoint import EndpointGraph
from negkb.live.service import required_contact
from negkb.settings import WIKIDATA_ENDPOINT, Settings


def open_clients(
    settings: Settings, cache: Cache, *, patient: bool = False
) -> tuple[WikidataApi, EndpointGraph]:
    contact, endpoint = required_contact(settings.contact), settings.endpoint or WIKIDATA_ENDPOINT
    rate = settings.requests_per_minute
    return (
        WikidataApi(settings.api, contact=contact, cache=cache, per_minute=rate, patient=patient),
        EndpointGraph(endpoint, contact=contact, cache=cache, per_minute=rate, patient=patient),
    )
