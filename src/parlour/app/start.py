"""What the worker imports. The stand-ins must be there before any module that uses them."""

from importlib import import_module

from parlour.app import libraries, threads

libraries.install()
threads.install()
answer = import_module("parlour.app.desk").answer
