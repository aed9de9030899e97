"""The queries and kinds of panel that the dashboards are built from."""

from grafana_foundation_sdk.builders import (
    bargauge,
    common,
    dashboard,
    prometheus,
    stat,
    statetimeline,
    table,
    timeseries,
)
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

from htcondor_exporter.alerting.dashboards import RUNBOOKS, STATUS
from tools.queries import linked, per_step, series

DATASOURCE = options.DataSourceRef(type_val="prometheus", uid="${datasource}")


def _query(expr, legend, index=0, instant=False):
    query = prometheus.Dataquery().datasource(DATASOURCE).expr(expr).legend_format(legend).ref_id("ABCDEF"[index])
    return query.instant() if instant else query.range()


def _panel(builder, title, text, unit, width, height, runbook):
    builder.title(title).description(text).datasource(DATASOURCE).unit(unit).span(width).height(height)
    if runbook:
        link = dashboard.DashboardLink("Runbook").url(f"{RUNBOOKS}HTCondor{runbook}").target_blank(True)
        builder.links([link])
    return builder


def _steps(*steps):
    thresholds = [model.Threshold(value=value, color=color) for value, color in steps]
    return dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(thresholds)


def _last():
    return common.ReduceDataOptions().calcs(["lastNotNull"])


def _legend(*calcs):
    legend = common.VizLegendOptions().show_legend(True).placement(options.LegendPlacement.BOTTOM)
    return legend.display_mode(options.LegendDisplayMode.LIST).calcs(list(calcs))


def number(title, text, expr, unit="short", alarm="red", runbook="", width=4):
    """Green at zero. With no data at all it says so, and is not green."""
    panel = _panel(stat.Panel(), title, text, unit, width, 4, runbook).reduce_options(_last())
    zero = f"0 * count({series('exporter_build_info')})"
    panel.with_target(_query(f"{expr} or {zero}", title, instant=True)).no_value("no data")
    panel.thresholds(_steps((None, "text"), (0, "green"), (1, alarm)))
    return panel.color_mode(options.BigValueColorMode.VALUE).graph_mode(options.BigValueGraphMode.NONE)


def lines(title, text, queries, unit="short", runbook="", width=12, calcs=("lastNotNull",)):
    panel = _panel(timeseries.Panel(), title, text, unit, width, 8, runbook).min(0).legend(_legend(*calcs))
    panel.tooltip(common.VizTooltipOptions().mode(options.TooltipDisplayMode.MULTI).sort(options.SortOrder.DESCENDING))
    return panel.targets([_query(expr, legend, index) for index, (expr, legend) in enumerate(queries)])


def bars(title, text, queries, unit="short", runbook="", width=12):
    """Stacked counts for each step, wide enough that a single event can be seen."""
    panel = lines(title, text, queries, unit, runbook, width, calcs=("sum",)).interval("1m").max_data_points(120)
    panel.bar_alignment(options.BarAlignment.AFTER)
    panel.draw_style(options.GraphDrawStyle.BARS).fill_opacity(80).no_value("none in this range")
    if unit == "short":
        panel.decimals(0)
    return panel.stacking(common.StackingConfig().mode(options.StackingMode.NORMAL))


def counted(title, text, name, by, matcher="", **more):
    legend = " ".join(f"{{{{{label}}}}}" for label in by.split(", "))
    return bars(title, text, [(f"sum by ({by}) {per_step(name, matcher)} > 0", legend)], **more)


def _set(**properties):
    return [model.DynamicConfigValue(id_val=key.replace("_", "."), value=value) for key, value in properties.items()]


def grid(title, text, columns, links, runbook="", width=12, height=8, hidden=()):
    """A table with a column for each label, and for each (name, query, unit). A nameless value is not shown.

    `links` gives the columns that link to a page of the row's exporter, whose address is in the label `url`.
    """
    # The default unit and noValue apply to every column, and Grafana formats any text that looks like a number.
    panel = _panel(table.Panel(), title, text, "string", width, height, runbook)
    names = {}
    for index, (name, expr, unit) in enumerate(columns):
        panel.with_target(_query(expr, "__auto", index, instant=True).format(PromQueryFormat.TABLE))
        names[f"Value #{'ABCDEF'[index]}" if len(columns) > 1 else "Value"] = name
        if name:
            panel.override_by_name(name, _set(unit=unit))
    if len(columns) > 1:
        panel.with_transformation(model.DataTransformerConfig(id_val="merge", options={}))
    excluded = {"Time": True} | {field: True for field, name in names.items() if not name}
    organized = {"excludeByName": excluded, "renameByName": {field: name for field, name in names.items() if name}}
    panel.with_transformation(model.DataTransformerConfig(id_val="organize", options=organized))
    if first := columns[0][0]:
        panel.sort_by([common.TableSortByFieldState().display_name(first).desc(True)])
    for column, path in links.items():
        panel.override_by_name(column, _set(links=[{"title": "Evidence", "url": STATUS + path, "targetBlank": True}]))
    for column in ("url", "host", *hidden) if links else ():
        panel.override_by_name(column, _set(custom_hidden=True, custom_hideFrom_viz=True))  # Before and from 12.2.
    return panel


def listing(title, text, expr, value, **more):
    """Of the whole pool, with no host to link to."""
    return grid(title, text, [(value, expr, "locale")], {}, **more)


def by_host(title, text, expr, value, **more):
    """Each host links to its status page."""
    return grid(title, text, [(value, linked(expr), "locale")], {"instance": "/"}, **more)


def timeline(title, text, expr, legend, states, runbook=""):
    """`states` has a name and a colour for each value, from 0 up."""
    mapping = {str(n): model.ValueMappingResult(text=name, color=color) for n, (name, color) in enumerate(states)}
    panel = _panel(statetimeline.Panel(), title, text, "none", 24, 9, runbook).with_target(_query(expr, legend))
    return panel.mappings([model.ValueMap(options=mapping)]).merge_values(True).legend(_legend()).fill_opacity(80)


def histogram(title, text, expr):
    panel = _panel(bargauge.Panel(), title, text, "short", 12, 8, "RunTimeLost").reduce_options(_last()).min(0)
    panel.with_target(_query(expr, "{{le}}", instant=True).format(PromQueryFormat.HEATMAP))
    return panel.thresholds(_steps((None, "orange"))).orientation(options.VizOrientation.VERTICAL)
