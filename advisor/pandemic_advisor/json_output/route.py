"""A route, or a meeting, as JSON."""

from dataclasses import asdict
from typing import Any

from pandemic_data.formats.jsonio import move_to_json
from pandemic_data.model.position import Position
from pandemic_search.advice import Followed
from pandemic_search.proofs.losses import hopeless
from pandemic_search.routes.route import Handover, Route, Share


def route_json(position: Position, route: Route, followed: Followed | None = None) -> dict[str, Any]:
    answer = {**_route(route, position), "followed": followed and asdict(followed)}
    if met := route.meeting:
        answer["meeting"] = {
            "players": [*met.players],
            "city": position.name(met.city),
            "turn_number": met.turn_number,
        }
        answer["exchange"] = route.exchange and route_json(position, route.exchange)
    return answer


def _route(route: Route, position: Position) -> dict[str, Any]:
    def card(share: Share) -> dict[str, Any]:
        return {"card": position.name(share.card), "giver": share.giver, "taker": share.taker}

    def handover(step: Handover) -> dict[str, Any]:
        return {**card(step), "city": position.name(step.city), "turn_number": step.turn_number}

    return {
        "turns": [
            {
                "player": turn.player,
                "turn_number": turn.number,
                "moves": [move_to_json(move, position.edition) for move in turn.moves],
                "hidden_discards": list(turn.hidden_discards),
                "spare_actions": turn.spare,
                "forecast": turn.reorders,
            }
            for turn in route.turns
        ],
        "cures": [str(color) for color in route.colors],
        "cure_steps": [
            {
                "color": str(c.color),
                "player": c.player,
                "city": position.name(c.city),
                "turn_number": c.turn_number,
            }
            for c in route.cures
        ],
        "optimal": route.optimal,
        "timed_out": route.timed_out,
        "certain": route.certain,
        "winnable": hopeless(position) is None,
        "firm_until": route.firm_until,
        "handovers": [handover(step) for step in route.handovers if step.giver is not None],
        "from_discards": [handover(step) for step in route.handovers if step.giver is None],
        "waits": [
            {"player": wait.player, "city": position.name(wait.city), "until": wait.until}
            for wait in route.waits
        ],
        "keep": [
            {"player": keep.player, "cards": [*map(position.name, keep.cards)], "firm": keep.firm}
            for keep in route.keep
        ],
        "outlook": [
            {
                "color": str(prospect.color),
                "player": prospect.player,
                "missing": prospect.missing,
                "chance": prospect.chance,
                "handovers": [card(share) for share in prospect.shares],
                "chance_after_handovers": prospect.chance_after,
                "keep": [position.name(city) for city in prospect.keep],
                "spare": prospect.spare,
            }
            for prospect in route.prospects
        ],
    }
