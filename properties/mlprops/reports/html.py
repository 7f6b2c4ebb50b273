"""A report as one self-contained page."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from mlprops.engine.verdicts import GROUPS
from mlprops.reports import plots
from mlprops.reports.causes import causes
from mlprops.reports.model import Report
from mlprops.reports.terminal import MARKS


def page(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader("mlprops.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(
        report=report, groups=GROUPS, marks=MARKS, causes=causes, plot=plots.data_uri
    )
