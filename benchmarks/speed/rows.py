"""Each row is a function that takes a Scale and yields Figures."""

from speed import calls, commands, large, small

ROWS = {
    "hypothesis": small.against_hypothesis,
    "opinfo": small.against_opinfo,
    "assert": large.assertions,
    "matmul": large.matmul,
    "attention": large.attention,
    "gradient": calls.gradient,
    "sweep": commands.sweep,
    "catalogue": commands.catalogue,
    "startup": commands.startup,
    "doors": commands.doors,
    "backends": commands.backends,
    "workers": commands.workers,
    "shrinking": calls.shrinking,
    "reports": calls.reports,
    "plugin": calls.plugin,
    "compile": calls.compiling,
    "growth": commands.growth,
}
