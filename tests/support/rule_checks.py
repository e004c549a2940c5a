"""Checking the engine against the naive one."""

from tests.support import naive


def assert_agrees(record, house_rules=()):
    expected = naive.referee(record, house_rules)
    assert [{key: each[key] for key in ("scores", "disputes")} for each in record["rounds"]] == expected["rounds"]
    assert (record["totals"], record["winners"]) == (expected["totals"], expected["winners"])
