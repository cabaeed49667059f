from toolgist.tools.code.sources import Cache


def test_a_value_holds_only_for_its_state():
    cache = Cache()
    cache.put("a", 1, "old", 0)
    assert (cache.get("a", 1), cache.get("a", 2), cache.get("b", 1)) == ("old", None, None)


def test_the_least_recently_used_makes_room():
    cache = Cache(25_000)
    for state in range(5):  # Replacing a value frees its room.
        cache.put("a", state, "A", 10_000)
    cache.put("b", 0, "B", 10_000)
    cache.get("a", 4)
    cache.put("c", 0, "C", 10_000)
    assert (cache.get("a", 4), cache.get("b", 0), cache.get("c", 0)) == ("A", None, "C")


def test_a_value_larger_than_the_cache_is_not_kept():
    cache = Cache(1000)
    cache.put("a", 0, "A", 2000)
    assert cache.get("a", 0) is None
