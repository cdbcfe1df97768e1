"""Choices that one key accepts."""

from pandemic_advisor.session.replies import Offered
from pandemic_advisor.terminal.console import view
from pandemic_advisor.wording.styled import KEY, Group, Hanging, Shown, Text, keyed


@view.register
def _(shown: Offered) -> Shown:
    if len(shown.offers) == 1:
        return Text.assemble(f"{shown.heading}: ", shown.offers[0].label, keyed("? Type `y` for yes."))
    choices = (Hanging(Text(f"{i:>3} ", KEY), offer.label) for i, offer in enumerate(shown.offers, 1))
    return Group(f"{shown.heading}:", *choices)
