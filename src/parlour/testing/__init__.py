"""What every table game must do, as tests for pytest."""

from parlour.testing.conformance import Conformance

__all__ = ["Conformance"]
