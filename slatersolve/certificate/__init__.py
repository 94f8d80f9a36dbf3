"""The proof format and its checker, which share no code with the solver."""

from slatersolve.certificate.checker import Verification, verify
from slatersolve.certificate.document import make_certificate, read_certificate

__all__ = ["Verification", "make_certificate", "read_certificate", "verify"]
