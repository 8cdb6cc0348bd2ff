"""Every route that the app has, so that no test of them all can forget a new one."""

import re
from itertools import product

from kibitz.web.app import API

UNKNOWN = ["0" * 16]


def requests_of(app, **arguments):
    """Yields the method, the rule and a path, for each combination of the values given for the rule's arguments."""
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith(API):
            template, names = rule.rule.removeprefix(API), sorted(rule.arguments)
            values = [arguments.get(name, [0] if f"<int:{name}>" in template else UNKNOWN) for name in names]
            for method, chosen in product(sorted(rule.methods - {"HEAD", "OPTIONS"}), product(*values)):
                yield (
                    method,
                    template,
                    re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", template).format(**dict(zip(names, chosen, strict=True))),
                )
