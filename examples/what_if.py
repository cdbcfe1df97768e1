"""Change a position and ask again: which city's cubes carry the most risk?"""

from pathlib import Path

import pandemic_advisor as advisor

position = advisor.position(Path(__file__).with_name("midgame.log"))

print(f"Outbreak risk now: {advisor.risk(position)['outbreak']:.1%}")
for city in list(advisor.risk(position)["cities"])[:2]:
    cubes = {other: counts for other, counts in position["cubes"].items() if other != city}
    print(f"With {city} cleared: {advisor.risk({**position, 'cubes': cubes})['outbreak']:.1%}")
