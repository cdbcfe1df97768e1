"""Looking back: the review of a game, and playing one of its turns again."""

from rich.console import RenderableType

from pandemic_advisor.grammar.commands import Topic, command
from pandemic_advisor.grammar.cursor import Cursor
from pandemic_advisor.session.library import leave_game, new_file
from pandemic_advisor.session.session import Session
from pandemic_advisor.wording.styled import keyed
from pandemic_data.model.position import Position


@command(Topic.GAME, "review", "[PAGE.html]", "review", "What was luck, and what could have been better.")
def review(session: Session, cursor: Cursor) -> None:
    game, adviser = session.game, session.adviser
    html = None if cursor.done else session.path_argument()

    def progress(bar: str) -> None:
        session.progress = bar

    def question() -> RenderableType:
        from pandemic_advisor.session.review_question import review_game

        adviser.watch(Position())  # nothing to think about there, so the review has the search to itself
        try:
            return review_game(game, session.budget, html=html, progress=progress, stop=adviser.interrupt)
        finally:
            adviser.watch(game.decision)

    session.ask(question, searches=True)


@command(Topic.GAME, "retry", "TURN", "retry 7", "Play again from that turn, in a copy.")
def retry(session: Session, cursor: Cursor) -> None:
    from pandemic_search.review.retry import before_turn

    turn = cursor.number("a turn number")
    cursor.finish()
    copy, original = before_turn(session.game, turn), session.file.path.name
    leave_game(session)
    session.switch(copy, new_file("retry"))
    session.save()
    session.say(
        keyed(f"Turn {turn} again, in a copy. The game itself is unchanged: `games` lists {original}.")
    )
