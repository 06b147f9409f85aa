"""What the fork server loads. Nothing here may start gRPC or a thread, since neither survives a fork."""

import gc
import importlib
import os
import pkgutil

from cardref_server import cli

cli.prepare_grpc()
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for module in pkgutil.iter_modules(cli.commands.__path__, f"{cli.commands.__name__}."):
    importlib.import_module(module.name)
for name in ("alembic.command", "alembic.config", "sqlalchemy.dialects.sqlite", "numpy"):
    importlib.import_module(name)
gc.freeze()
