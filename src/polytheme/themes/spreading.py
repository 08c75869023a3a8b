"""Hand work to a Dask client. Dask is imported only once a caller has passed one."""

import pickle
import uuid
from collections.abc import Sequence
from typing import Any

from polytheme.errors import InputError
from polytheme.progress import Progress


def check_client(client: object) -> None:
    """Refuse what is not a client."""
    if not all(hasattr(client, name) for name in ("submit", "scheduler_info")):
        raise InputError(f"client= got a {type(client).__name__}. Pass a dask.distributed.Client.")


def share(client: Any, value: object) -> Any:
    """Return a future of a value, which each worker fetches once.

    Unlike scattered data, the scheduler can make it again when a worker dies.
    """
    import cloudpickle

    check_client(client)
    # As bytes, so that the scheduler does not open an encoder too.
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
