"""The views of the session's own typed replies."""

from pandemic_advisor.session.replies import MapShown, RiskShown, TableShown
from pandemic_advisor.terminal.console import view
from pandemic_advisor.terminal.views.map import Map
from pandemic_advisor.terminal.views.screen import Screen, risk_view

view.register(TableShown, lambda shown: Screen(shown.position, map=False))
view.register(MapShown, lambda shown: Map(shown.position, shown.path))
view.register(RiskShown, lambda shown: risk_view(shown.position))
