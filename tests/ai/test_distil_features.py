"""The table of features: each plays alike in the search and in a plug-in, and has words of its own."""

import re

import pytest

import impar_sim
from impar_sim.ai.distil import source
from impar_sim.ai.distil.clauses import Clause, Preference, Scope, preferences_for, scopes_for
from impar_sim.ai.distil.features import CONDITIONS, MEASURES, SITUATIONS
from impar_sim.engine.setups import Setup
from impar_sim.reporting.languages import all_languages

SORTED = impar_sim.Rules(rack_order="sorted")


def game_of(strategy, rules):
    return next(impar_sim.record([strategy, *["random"] * 3], seed=2, rules=rules))["rounds"]


@pytest.mark.parametrize("rules", [impar_sim.Rules(), SORTED], ids=["shuffled", "sorted"])
def test_every_feature_plays_alike_in_the_search_and_in_a_plugin(rules):
    setup, searching = Setup(4, rules), source.any_clauses(None)
    scopes, preferences = scopes_for(setup), preferences_for(setup, "computer")
    for first in range(0, len(preferences), 4):
        clauses = ()
        for index, preference in enumerate(preferences[first : first + 4], first):
            fitting = [scope for scope in scopes if MEASURES[preference.measure].suits(scope.situation == "naming")]
            clauses += (Clause(fitting[7 * index % len(fitting)], preference),)
        written = source.strategy_of(clauses, setup, None, "written").interpreted()
        assert game_of(written, rules) == game_of(searching.with_params(clauses=source.as_rows(clauses)), rules)
        assert max(map(len, source.plugin_of(clauses, setup, None, "written").splitlines())) <= 120


def test_every_feature_has_words_of_its_own_in_each_language():
    setup, always = Setup(4, SORTED), Scope("playing", "always", 3)
    clauses = [
        Clause(Scope(one, other, 3), Preference("held", 1, 2, True)) for one in SITUATIONS for other in CONDITIONS
    ]
    clauses += [
        Clause(always, Preference(name, 1, 2, most))
        for name, measure in MEASURES.items()
        for most in (False, True)
        if (measure.most if most else measure.least)
    ]
    for language in all_languages():
        sentences = [each.sentence(setup, language) for each in set(clauses)]
        assert len(set(sentences)) == len(sentences) and not re.search("[{}]", "".join(sentences))


@pytest.mark.parametrize("rules", [{}, {"points": "highest", "top_value": 6}, {"points": "one"}])
def test_no_condition_hides_that_it_is_not_for_a_lead_or_always_holds(rules):
    setup = Setup(3, impar_sim.Rules(**rules))
    for situation, condition, limit in scopes_for(setup):
        assert not (condition in ("dear", "cheap", "high", "low") and situation in ("playing", "leading"))
        assert condition != "cheap" or limit < setup.most_in_a_dispute
