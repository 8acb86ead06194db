"""A stand-in for DNS. It gives only loopback addresses, so that a broken guard could reach nothing else."""

from scrapy.resolver import CachingThreadedResolver
from twisted.internet import defer
from twisted.internet.error import DNSLookupError


class LoopbackResolver(CachingThreadedResolver):
    def getHostByName(self, name, timeout=()):
        known = name == "127.0.0.1" or (name.endswith("example.com") and not name.startswith("missing."))
        return defer.succeed("127.0.0.1") if known else defer.fail(DNSLookupError(name))
