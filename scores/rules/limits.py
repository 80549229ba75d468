from scores.rules.windows.times import DAY, MINUTE

MAX_SCORE = 2**53 - 1
"""The greatest integer that Redis's sorted sets, and JavaScript, hold exactly."""
DECIMALS = 6
TIEBREAKS = 4
MIN_EVENTS = 1_000_000
ROW_METADATA_KEYS = 32

USER_ID_LENGTH = 64
EVENT_ID_LENGTH = 128
NAME_LENGTH = 128
AVATAR_LENGTH = 512
PROOF_LENGTH = 256
REASON_LENGTH = 1_000
SLUG_LENGTH = 64
METADATA_BYTES = 1_024

BODY_BYTES = 2 * 1024 * 1024
JSON_DEPTH = 16
BATCH_SIZE = 1_000
PAGE_SIZE = 1_000
NEIGHBOURS = 50
OVERTAKEN = 50
BUCKETS = 1_000
SEGMENTS = 256
PARTITIONS = 64
PARTITIONED_OFFSET = 10_000
RETENTION_DAYS = 36_500
GRACE_SECONDS = 366 * 24 * 3600

USUAL_TOKEN_SECONDS, TOKEN_SECONDS = 3_600, 86_400
LEADERS = 100

WEBHOOKS = 50
"""Each may need a thread of the jobs worker."""
WEBHOOK_URL_LENGTH = 2_000
WEBHOOK_BOARDS = 100
DELIVERIES_KEPT = 50
CHANGES_KEPT = 90 * DAY

CLOCK_SKEW = 5 * MINUTE
"""How far ahead of its arrival an event may be dated."""

RECENT = 10 * MINUTE
"""Redis alone decides whether an event dated within this span is a retry."""

INEXACT_SECONDS = 1.8
"""What a reply to `exact=false` is made from is no older than this."""
EXACT_RANKS = 10_000
"""Up to this rank, even such a reply is counted and not estimated."""
