"""A worker has no terminal, so a fault that nobody is told of would leave a page waiting."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from parlour.errors import ParlourError, quoted


@contextmanager
def as_sentences() -> Iterator[None]:
    try:
        yield
    except ParlourError:
        raise
    except Exception as error:
        logging.getLogger("parlour").exception("The app failed.")
        raise ParlourError(f"The app failed with {quoted(repr(error), 120)}.") from None
