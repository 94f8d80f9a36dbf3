"""The proof format and its checker, which share no code with the solver."""

from slatersolve.certificate.checker import Verification, verify
from slatersolve.certificate.document import make_certificate as make_certificate
from slatersolve.certificate.document import read_certificate

__all__ = ["Verification", "read_certificate", "verify"]
