"""Train the baseline player, or let it answer the referee. Needs g++ and NumPy; see README.md."""

import argparse
import ctypes as c
import hashlib
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
BOARD = json.loads((HERE.parent / "board.json").read_text())["cities"]
CARDS = [city["name"] for city in BOARD] + [
    "Airlift",
    "Government Grant",
    "One Quiet Night",
    "Resilient Population",
    "Forecast",
]
CARD = {name: i for i, name in enumerate(CARDS)}
COLORS = ["blue", "yellow", "black", "red"]
ROLES = [
    "medic",
    "scientist",
    "researcher",
    "dispatcher",
    "operations-expert",
    "quarantine-specialist",
    "contingency-planner",
]
KINDS = [
    "drive",
    "shuttle",
    "direct",
    "charter",
    "join",
    "operations-flight",
    "build",
    "treat",
    "give",
    "take",
    "cure",
    "store",
    "discard",
    "play",
]
SHAPES = [(320, 192), (192,), (192, 32), (32,), (32,), (1,)]
FEATURES = SHAPES[0][0]


class Game(c.Structure):
    _fields_ = [
        *[(name, c.c_uint64 * 4) for name in ("lo", "hi", "hand")],
        ("stations", c.c_uint64),
        ("at", c.c_int8 * 4),
        *[(name, c.c_int8) for name in ("cured", "played", "stored", "flown")],
        ("cards", c.c_uint64),
        ("discard", c.c_uint64),
        ("layer", c.c_uint64 * 24),
        ("layers", c.c_int),
        ("pile", c.c_int * 6),
        ("epidemic_in", c.c_int * 6),
        *[(name, c.c_int) for name in ("epidemics", "drawn", "outbreaks", "players", "turn")],
        ("role", c.c_int * 4),
        ("quiet", c.c_int),
        ("flips", c.c_int),
    ]


def mask(names):
    return sum(1 << CARD[name] for name in names)


def pointer(array):
    return c.c_void_p(array.ctypes.data)


def load_kernel():
    source = HERE / "yardstick.cpp"
    built = (
        Path(tempfile.gettempdir()) / f"yardstick-{hashlib.sha256(source.read_bytes()).hexdigest()[:12]}.so"
    )
    if not built.exists():
        with tempfile.TemporaryDirectory() as folder:
            flags = (
                "-std=c++17 -O3 -march=native -mprefer-vector-width=512 -fno-math-errno"
                " -fno-semantic-interposition -Wno-psabi -shared -fPIC"
            )
            subprocess.run(["g++", *flags.split(), source, "-o", f"{folder}/k.so"], check=True)
            Path(f"{folder}/k.so").replace(built)
    kernel = c.CDLL(str(built))
    kernel.new_player.restype = c.c_void_p
    kernel.positions_scored.restype = c.c_uint64
    kernel.set_board((c.c_uint64 * 48)(*[mask(city["neighbors"]) for city in BOARD]))
    return kernel


def aligned(values):
    room = np.zeros(values.size + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    room[start : start + values.size] = values
    return room[start : start + values.size]


def layers(flat):
    ends = np.cumsum([np.prod(shape) for shape in SHAPES])
    return [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), SHAPES, strict=True)]


def gradient(flat, x, target):
    """Of the cross-entropy between the network's win chance and the target."""
    w1, b1, w2, b2, w3, b3 = layers(flat)
    h1 = np.maximum(x @ w1 + b1, 0)
    h2 = np.maximum(h1 @ w2 + b2, 0)
    d3 = (1 / (1 + np.exp(-(h2 @ w3 + b3))) - target) / len(x)
    d2 = np.outer(d3, w3) * (h2 > 0)
    d1 = (d2 @ w2.T) * (h1 > 0)
    return np.concatenate([g.ravel() for g in (x.T @ d1, d1.sum(0), h1.T @ d2, d2.sum(0), d3 @ h2, d3.sum())])


def train(options):
    kernel, rng = load_kernel(), np.random.default_rng(options.seed)
    flat = np.concatenate([rng.normal(0, s[0] ** -0.5 if len(s) > 1 else 0.02, s).ravel() for s in SHAPES])
    flat = flat.astype(np.float32)
    average = aligned(flat)  # the players use a moving average of the weights
    players = [c.c_void_p(kernel.new_player(pointer(average))) for _ in range(options.threads)]
    room, batch_games = 1_000_000, 100
    rows, targets = np.zeros((room, FEATURES), np.float32), np.zeros(room, np.float32)
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    written = games = steps = recent_wins = recent_games = 0
    start = reported = time.time()

    def play(player, seed):
        coach = 2 * max(0.0, 1 - games / 8000)
        consolation = 0.1 * max(0.0, 1 - games / 30000)
        x, y, wins = (
            np.empty((batch_games * 60, FEATURES), np.float32),
            np.empty(batch_games * 60, np.float32),
            c.c_int(),
        )
        n = kernel.self_play(
            player,
            c.c_uint64(seed),
            batch_games,
            options.width,
            c.c_float(coach),
            c.c_float(consolation),
            pointer(x),
            pointer(y),
            c.byref(wins),
        )
        return x[:n], y[:n], wins.value

    with ThreadPoolExecutor(options.threads) as pool:
        while (progress := (time.time() - start) / 60 / options.minutes) < 1:
            for x, y, wins in list(pool.map(play, players, rng.integers(2**62, size=len(players)).tolist())):
                at = (written + np.arange(len(y))) % room
                rows[at], targets[at] = x, y
                written, games = written + len(y), games + batch_games
                recent_wins, recent_games = recent_wins + wins, recent_games + batch_games
            window = min(written, room, max(60_000, written // 8))
            for _ in range(32 * len(players)):
                picks = (written - 1 - rng.integers(window, size=(len(players), 512))) % room
                g = sum(pool.map(partial(gradient, flat), rows[picks], targets[picks])) / len(players)
                steps += 1
                mean += 0.1 * (g - mean)
                square += 0.002 * (g * g - square)
                rate = options.rate * (1.03 - progress) * min(1, steps / 100)
                flat -= rate * (mean / (np.sqrt(square / (1 - 0.998**steps)) + 1e-8) + 0.02 * flat)
                flat[np.abs(flat) < 1e-12] = 0  # denormal numbers would slow every product down
                mean[np.abs(mean) < 1e-20] = 0
                average += max(0.005, 30 / (steps + 300)) * (flat - average)
                average[np.abs(average) < 1e-12] = 0
            if time.time() - reported > 60:
                reported = time.time()
                print(
                    f"{(reported - start) / 60:.0f} min, {games} games,"
                    f" lately won {recent_wins / recent_games:.1%}",
                    flush=True,
                )
                recent_wins = recent_games = 0
                np.save(options.weights, average.astype(np.float16))
    np.save(options.weights, average.astype(np.float16))


def read_position(position):
    game = Game(
        stations=mask(position["stations"]),
        cards=mask(position["player_deck"]),
        cured=sum(1 << COLORS.index(color) for color in position["cured"]),
        played=mask(position["player_discard"]) >> 48,
        flown=position["operations_flight_used"],
        discard=mask(position["infection_discard"]),
        layers=len(position["infection_deck"]),
        epidemics=position["epidemics"],
        drawn=position["epidemics_drawn"],
        outbreaks=position["outbreaks"],
        players=len(position["players"]),
        turn=position["turn"],
        quiet=position["quiet_night"],
        flips=position["infections_left"],
    )
    for i, player in enumerate(position["players"]):
        game.role[i], game.at[i], game.hand[i] = (
            ROLES.index(player["role"]),
            CARD[player["city"]],
            mask(player["hand"]),
        )
        if player["stored"]:
            game.stored = CARD[player["stored"]]
    for city, cubes in position["cubes"].items():
        for color, n in cubes.items():
            game.lo[COLORS.index(color)] |= (n & 1) << CARD[city]
            game.hi[COLORS.index(color)] |= (n >> 1) << CARD[city]
    for i, layer in enumerate(reversed(position["infection_deck"])):
        game.layer[i] = mask(layer)
    for i, pile in enumerate(position["piles"]):
        game.pile[i], game.epidemic_in[i] = pile["size"], pile["epidemic"]
    return game


def write_moves(moves, position):
    """The kernel's moves in the referee's words. It follows the active hand to name a cure's cards."""
    me, at = position["turn"], [player["city"] for player in position["players"]]
    role, hand = position["players"][me]["role"], set(position["players"][me]["hand"])
    for kind, who, city, card in moves:
        do, city, name = KINDS[kind], CARDS[city], CARDS[card]
        if do in KINDS[:5]:
            hand -= {"direct": {city}, "charter": {at[who]}}.get(do, set())
            at[who] = city
            yield {"do": do, "pawn": who, "to": city}
        elif do == "operations-flight":
            hand.remove(name)
            at[me] = city
            yield {"do": do, "to": city, "card": name}
        elif do == "build":
            hand -= set() if role == "operations-expert" else {city}
            yield {"do": do}
        elif do == "treat":
            yield {"do": do, "color": COLORS[card]}
        elif do in ("give", "take"):
            hand ^= {name}
            yield {"do": do, "player": who, "card": name}
        elif do == "cure":
            cards = sorted((x for x in hand if CARD[x] // 12 == card), key=CARD.get)[
                -4 if role == "scientist" else -5 :
            ]
            hand -= set(cards)
            yield {"do": do, "cards": cards}
        elif do == "store":
            yield {"do": do, "card": name}
        elif do == "discard":
            hand -= {name}
            yield {"do": do, "player": who, "card": name}
        elif name == "Airlift":
            at[who] = city
            yield {"do": "airlift", "pawn": who, "to": city}
        elif name in ("Government Grant", "Resilient Population"):
            yield {"do": name.lower().replace(" ", "-"), "city": city}
        else:
            yield {"do": name.lower().replace(" ", "-")}


def blurred(flat, blur, seed):
    """A judgement that is steadily off in its own ways: each first-layer weight is scaled at random."""
    flat = flat.astype(np.float32)
    first = layers(flat)[0]
    first *= 1 + blur * np.random.default_rng(seed).standard_normal(first.shape)
    return flat


def engine(options):
    kernel, weights = load_kernel(), aligned(blurred(np.load(options.weights), options.blur, options.seed))
    player, moves = c.c_void_p(kernel.new_player(pointer(weights))), np.zeros((32, 4), np.int8)
    for line in sys.stdin:
        position, reply, n = json.loads(line), {}, 0
        game, phase = read_position(position), position["phase"]
        if phase == "forecast":
            cards = np.array([CARD[name] for name in position["forecast"]], np.int32)
            kernel.plan_forecast(game, pointer(cards), len(cards))
            print(json.dumps({"moves": [{"do": "arrange", "order": [CARDS[i] for i in cards]}]}), flush=True)
            continue
        before = kernel.positions_scored(player)
        if phase == "actions":
            win = c.c_float()
            n = kernel.plan_turn(
                player,
                c.byref(game),
                position["actions_left"],
                options.width,
                options.samples,
                pointer(moves),
                c.byref(win),
            )
            reply["win"] = win.value
        elif phase == "epidemic" or position["infections_done"] == 0:
            n = kernel.plan_interruption(player, game, phase == "epidemic", pointer(moves))
        reply["positions"] = kernel.positions_scored(player) - before
        print(json.dumps({"moves": list(write_moves(moves[:n].tolist(), position)), **reply}), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run, defaults in (
        (
            train,
            {"minutes": 10.0, "width": 3, "threads": 2, "rate": 0.001, "seed": 0, "weights": "weights.npy"},
        ),
        (engine, {"width": 16, "samples": 0, "blur": 0.0, "seed": 0, "weights": str(HERE / "weights.npy")}),
    ):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        for name, default in defaults.items():
            command.add_argument(f"--{name}", type=type(default), default=default)
    arguments = parser.parse_args()
    arguments.run(arguments)
