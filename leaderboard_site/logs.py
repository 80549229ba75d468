import logging


def is_crash(record: logging.LogRecord) -> bool:
    """Django logs every 4xx and 5xx reply. An outage is logged once instead, by whatever noticed it."""
    return record.exc_info is not None and record.levelno >= logging.ERROR


def without_traceback(record: logging.LogRecord) -> bool:
    """For errors whose message says it all."""
    record.exc_info = None
    return True
