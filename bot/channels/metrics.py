"""What the channels count for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

ANSWERS = Counter("negkb_answers", "Answers given.", ["channel", "kind"])
REFUSALS = Counter("negkb_refusals", "Requests that got no answer.", ["channel", "reason"])
UNDELIVERED = Counter("negkb_undelivered", "Events whose reply was not delivered.", ["channel"])
FEEDBACK = Counter("negkb_feedback", "Votes on negatives.", ["channel", "vote"])
IN_FLIGHT = Gauge("negkb_in_flight", "Messages that are being answered.", ["channel"])
CONVERSATIONS = Gauge("negkb_live_conversations", "Conversations that are live.", ["channel"])
CONNECTED = Gauge("negkb_connected", "1 once the service has accepted the token.", ["channel"])
SECONDS = Histogram(
    "negkb_answer_seconds",
    "Time from a message to its answer.",
    ["channel"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 20),
)
