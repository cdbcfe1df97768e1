import math
from itertools import combinations

from pandemic_advisor.web import board
from pandemic_data.model.board import CITIES, NEIGHBORS, City


def test_cities_keep_apart_and_no_link_runs_through_a_third_city():
    assert set(board.SPOTS) == set(CITIES)
    assert min(math.dist(a, b) for a, b in combinations(board.SPOTS.values(), 2)) > 80
    for city in CITIES:
        for other in NEIGHBORS[city]:
            a, b = board.SPOTS[city], board.SPOTS[other]
            for third in set(CITIES) - {city, other}:
                detour = math.dist(a, board.SPOTS[third]) + math.dist(board.SPOTS[third], b) - math.dist(a, b)
                assert detour > 8 or math.dist(a, b) > board.WIDTH / 2, (city, other, third)


def test_a_drive_across_the_pacific_leaves_by_one_side_and_a_flight_does_not():
    assert len(list(board.arrows([(City.TOKYO, City.SAN_FRANCISCO)]))) == 2
    assert len(list(board.arrows([(City.TOKYO, City.CHICAGO)]))) == 1


def test_the_view_of_a_city_is_close_and_holds_it():
    for city, (x, y) in board.SPOTS.items():
        view = board.view_of([city])
        assert view.close
        assert 0 <= view.left < x < view.left + view.width <= board.WIDTH
        assert 0 <= view.top < y < view.top + view.height <= board.HEIGHT
