import atexit
import gc
import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard_site.settings")

app = Celery("leaderboard")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()

gc.set_threshold(20_000)  # at the default, collecting takes an eighth of a start, and of work in bulk
atexit.register(gc.freeze)  # or every command would spend a quarter of a second collecting on its way out
