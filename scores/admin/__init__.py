"""The staff console. `model_admins` lists its pages; each other module serves one kind of page."""

from scores.admin import model_admins
from scores.admin.accounts import groups, lock_outs, views
