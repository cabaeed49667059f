"""`fitContext`: caps oversized results, and retires old ones in batches.

A change to a message voids the provider's cache of everything after it. So once a history is too
long, it is cut back far enough to grow for many turns before it has to change again.
"""

from collections.abc import Callable, Iterable

from toolgist.context.entries import Result, read_entries
from toolgist.context.history import History
from toolgist.context.images import are_accepted, size_of
from toolgist.context.shrink import cap, retire, shorten
from toolgist.context.superseded import find_superseded
from toolgist.core.cancellation import Cancellation
from toolgist.engine import Engine
from toolgist.text.tokens import token_counter
from toolgist_protocol import FitContextParams, FitContextResult

__all__ = ["fit_context"]

_MIN_SUMMARY_CHARS = 300
"""Below this a summary says no more than its headline."""
_GOAL = 0.5
"""The share of `compressAt` that a batch cuts the history back to."""
_LEAST_GAIN = 0.1
"""The share of `compressAt` that is worth a change, if the history stays above it anyway."""


def fit_context(
    engine: Engine, params: FitContextParams, cancellation: Cancellation | None = None
) -> FitContextResult:
    check = (cancellation or Cancellation()).check
    history = History(read_entries(params.messages), token_counter(engine.settings.tokenizer))
    for result in history.results:
        check()
        history.replace(result, cap(engine, result, history.calls.get(result)))
    images_fit = _limit_images(engine, history, check)
    if history.tokens > params.compress_at:
        _make_room(engine, history, params, check)
    return FitContextResult(
        messages=history.messages(params.messages),
        tokens=history.tokens,
        fits=images_fit and history.tokens <= params.max_tokens,
    )


def _limit_images(engine: Engine, history: History, check: Callable[[], None]) -> bool:
    """Retires results until a provider would take the images that are left, and says if it will."""
    sizes = {it: [*map(size_of, now.images)] for it, now in history.results.items() if now.images}

    def fit(share: float = 1) -> bool:
        return are_accepted([size for own in sizes.values() for size in own], share)

    def drop(result: Result) -> None:
        check()
        retired = retire(engine, history.results[result], history.calls.get(result), stale=False)
        history.replace(result, retired)
        if not retired.images:
            del sizes[result]

    for result in [result for result, own in sizes.items() if not are_accepted(own)]:
        drop(result)
    if not fit():
        unseen = history.unseen()
        for result in list(sizes):
            if not fit(1 if result in unseen else _GOAL):
                drop(result)
    return fit()


def _make_room(
    engine: Engine, history: History, params: FitContextParams, check: Callable[[], None]
) -> None:
    superseded = find_superseded(engine, history.entries, history.calls)
    needless, unseen = superseded.stale | superseded.repeated, history.unseen()
    limit = max(params.max_tokens, params.compress_at)
    capped, tokens = dict(history.results), history.tokens

    def shrink(result: Result, how: Callable[..., Result], **options: object) -> None:
        check()
        smaller = how(engine, capped[result], history.calls.get(result), **options)
        if history.size(smaller) < history.size(history.results[result]):
            history.replace(result, smaller)

    def retire_until(goal: float, results: Iterable[Result]) -> None:
        for result in sorted(results, key=lambda result: result not in needless):
            if history.tokens > goal:
                shrink(result, retire, stale=result in superseded.stale)

    retire_until(params.compress_at * _GOAL, (it for it in capped if it not in unseen))
    is_slight = tokens - history.tokens < params.compress_at * _LEAST_GAIN
    if is_slight and history.tokens > params.compress_at and tokens <= limit:
        history.reset(capped)

    budget = max((len(capped[result].output) for result in unseen), default=0)
    while history.tokens > limit and budget > _MIN_SUMMARY_CHARS:
        budget = max(budget * 2 // 3, _MIN_SUMMARY_CHARS)
        for result in unseen:
            if history.tokens > limit:
                shrink(result, shorten, budget=budget)
    retire_until(limit, unseen)
