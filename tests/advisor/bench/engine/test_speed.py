from pandemic_advisor.bench.engine.speed import signature


def test_the_signature_is_the_one_last_announced():
    # A change to what is searched, new weights included, gives the new number here and in its commit message.
    assert signature() == 817752
