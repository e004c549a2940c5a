"""Comparing the results of two runs."""


def same(one, other):
    return one.to_dict() | {"seconds": 0} == other.to_dict() | {"seconds": 0}
