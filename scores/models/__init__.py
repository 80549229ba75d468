from scores.models.audit import AuditEntry
from scores.models.boards import Board, Catalog, DamagedBoard, Replay
from scores.models.changes import AnnouncedLeaders, Change, FeedState, LeaderCheck, NamedLeader
from scores.models.combining import (
    Combination,
    Placing,
    Recount,
    Source,
    SourceChange,
    SourcePattern,
    SourceRanking,
)
from scores.models.corrections import CorrectedEvent, Correction
from scores.models.imports import ImportRun, UnfinishedImport, WaitingWindow
from scores.models.jobs import Job, UploadPiece
from scores.models.keys import ApiKey
from scores.models.leagues import Seat, Seating, SeatRequest, TierMove
from scores.models.leases import Lease
from scores.models.ledger import Activity, Checkpoint, Event, RepairMark, SetAside
from scores.models.lookups import BackdatedEvent, EventWithProof, UncountedEvent
from scores.models.refused_events import RefusedEvent
from scores.models.sign_in import ProviderAccount, SignInPolicy
from scores.models.standings import (
    LargeSums,
    LostVersion,
    Ranking,
    Standing,
    TeamStanding,
    UnrankedPlayer,
    Version,
    Window,
)
from scores.models.totals import (
    AppendGate,
    AppendMarker,
    FoldState,
    PrunedTotal,
    PruneState,
    Total,
    UncountedPlayer,
)
from scores.models.webhooks import Delivery, Webhook
