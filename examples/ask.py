"""Ask about a game from Python: `python examples/ask.py`."""

from pathlib import Path

import pandemic_advisor as advisor

game = Path(__file__).with_name("midgame.log")

print(f"Outbreak risk if we do nothing: {advisor.risk(game)['outbreak']:.1%}")
for plan in advisor.advise(game, nodes=40_000, seed=1)["plans"]:
    print(f"win {plan['win']:.0%}, outbreak {plan['outbreak']:.0%}: {plan['reason']}")
print("Cures within reach:", ", ".join(advisor.route(game)["cures"]) or "none yet")
