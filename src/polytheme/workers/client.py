"""Connect to Dask, and hand work to it."""

import pickle
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from polytheme.errors import InputError
from polytheme.progress import Progress

_CONNECT_SECONDS = 10


def check_client(client: object) -> None:
    """Refuse an object that is not a Dask client."""
    if not all(hasattr(client, name) for name in ("submit", "scheduler_info")):
        raise InputError(f"client= got a {type(client).__name__}. Pass a dask.distributed.Client.")


def share(client: Any, value: object) -> Any:
    """Return a future of a value, which each worker fetches once.

    Unlike scattered data, the scheduler can make it again when a worker dies.
    """
    import cloudpickle

    check_client(client)
    # Send the value as bytes, so that the scheduler does not unpickle it and load an encoder.
    return client.submit(
        pickle.loads, cloudpickle.dumps(value), key=f"polytheme-model-{uuid.uuid4().hex}"
    )


def wait_for(futures: Sequence[Any], stage: str, progress: Progress) -> Sequence[Any]:
    """Wait until all have succeeded, and raise the first failure."""
    from distributed import as_completed

    progress(stage, 0, len(futures))
    for done, future in enumerate(as_completed(futures, futures[0].client.loop), 1):
        if future.status in ("error", "cancelled"):
            future.result()
        progress(stage, done, len(futures))
    return futures


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Yield a client of the scheduler at an address, for the command line."""
    try:
        import pyarrow  # noqa: F401
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError(
            "--cluster needs the dask extra. In Polytheme's clone, run: pip install '.[dask]'"
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    # Dask raises TypeError for a tls:// address when it has no key.
    except (OSError, TypeError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Start one as the manual "
            "shows, and give the address that it prints."
        ) from error
    with client:
        try:
            yield client
        except KilledWorker as error:
            raise InputError(
                "Several workers died on one partition, most likely for want of memory. "
                "Give them more, or make the files smaller."
            ) from error
