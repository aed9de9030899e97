"""Fits a shipped dashboard to a site. The dashboards themselves are made by tools/dashboards.py."""

import json
from typing import Any

from htcondor_exporter.alerting.promql import scoped
from htcondor_exporter.settings.site import Site

RUNBOOKS = "${exporter:raw}/runbooks/"
STATUS = "${__data.fields.url:raw}"


def fitted(text: str, site: Site) -> str:
    def fit(node: dict[str, Any]) -> dict[str, Any]:
        for key in ("expr", "query", "definition"):
            if isinstance(node.get(key), str):
                node[key] = scoped(node[key], site.selector)
        if isinstance(node.get("url"), str):
            if site.runbook_url:
                node["url"] = node["url"].replace(RUNBOOKS, site.runbook_url.rstrip("/") + "/")
            if site.status_url:
                base = site.status_url.rstrip("/").replace("{instance}", "${__data.fields.instance:raw}")
                node["url"] = node["url"].replace(STATUS, base.replace("{host}", "${__data.fields.host:raw}"))
        return node

    return json.dumps(json.loads(text, object_hook=fit), indent=2, sort_keys=True) + "\n"
