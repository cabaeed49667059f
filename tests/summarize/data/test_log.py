import json

import pytest

from tests.summarize.runs import name_of
from tests.support import format_output

FORMATS = [
    "2026-03-04 {time},120 {LEVEL} app.db: {text}",
    "[2026-03-04 {time} +0000] [71] [{LEVEL}] {text}",
    "2026/03/04 {time} [{level}] 7#7: {text}",
    'api-1  | time=2026-03-04T{time}Z level={level} msg="{text}"',
    "{L}0304 {time}.000123 1 main.go:12] {text}",
    '{{"ts": "2026-03-04T{time}Z", "level": "{level}", "msg": "{text}"}}',
]
PYTHON = """Traceback (most recent call last):
  File "/app/db.py", line 8, in connect
    dial()
  File "/usr/lib/python3.11/socket.py", line 9, in dial
ConnectionRefusedError: [Errno 111] refused

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/app/web.py", line 30, in get
RuntimeError: no database"""
JAVA = """java.lang.IllegalStateException: no database
\tat com.shop.Web.get(Web.java:30)
Caused by: java.net.ConnectException: refused
\tat java.base/sun.nio.ch.Net.connect(Net.java:579)
\tat com.shop.Db.connect(Db.java:8)"""


def log(form=FORMATS[0], events=None):
    lines = []
    for n in range(600):
        level, text = (events or {}).get(n, ("info", f"served /item/{n} with 0 errors"))
        time = f"10:{n // 60:02}:{n % 60:02}"
        names = {"level": level, "LEVEL": level.upper(), "L": level[0].upper()}
        lines.append(form.format(time=time, text=text, **names))
    return "\n".join(lines) + "\n"


def summary(engine, output, **params):
    return format_output(engine, output, "cat service.log", **params)


@pytest.mark.parametrize("form", FORMATS)
def test_distinct_errors_with_counts_and_times(engine, form):
    events = {
        n: ("error", f"pool exhausted after {n}ms for req-{n:04x}") for n in range(60, 360, 3)
    }
    result = summary(engine, log(form, {**events, 400: ("error", "disk full")}))
    assert result.metadata.data == {"levels": {"info": 499, "error": 101}, "distinctErrors": 2}
    rows = [row for row in result.llm_content.split("\n") if not row.startswith("[…")]
    headline, usual, count, common, rare, last, _ = rows
    assert "served /item/0" in usual
    assert count.startswith("[499 lines have `")
    assert headline.endswith("to 10:09:59: 101 error, 499 info; 2 distinct errors")
    assert "10:01:00" in common
    assert common.endswith("[×100, last 10:05:57]")
    assert "disk full" in rare
    assert "/item/599" in last


@pytest.mark.parametrize(("trace", "path"), [(PYTHON, "/app/db.py"), (JAVA, "Db.java")])
@pytest.mark.parametrize("is_json", [False, True])
def test_a_trace_gives_its_root_and_the_users_frame(engine, trace, path, is_json):
    if is_json:
        record = {"level": "error", "msg": "failed", "stack": trace}
        output = log(FORMATS[-1]) + json.dumps(record) + "\n" + log(FORMATS[-1])
    else:
        output = log(events={9: ("error", f"failed\n{trace}")})
    result = summary(engine, output)
    [finding] = result.metadata.findings
    assert (finding.path, finding.line) == (path, 8)
    assert "refused" in result.llm_content
    assert "no database" in result.llm_content


def test_errors_differ_by_a_word_a_code_or_a_cause(engine):
    texts = [f"write /data/db failed: {code}" for code in ["EAGAIN"] * 20 + ["ENOSPC", "EROFS"]]
    texts += [
        "upstream returned 502",
        "upstream returned 429",
        f"failed\n{PYTHON}",
        f"failed\n{JAVA}",
    ]
    events = {n: ("error", text) for n, text in enumerate(texts)}
    result = summary(engine, log(events=events))
    assert result.metadata.data["distinctErrors"] == 7
    for said in ("EAGAIN [×20, last 10:00:19]\n", "ENOSPC\n", "EROFS\n", "502\n", "429\n"):
        assert said in result.llm_content


def test_one_error_under_many_names_leaves_room_for_another(engine):
    events = {n: ("error", f"no such user {name_of(n)}") for n in range(300)}
    text = summary(engine, log(events={**events, 150: ("error", "disk is full")})).llm_content
    assert "\n[299 lines have `" in text
    assert "disk is full" in text
    assert text.count("no such user") < 10


def test_a_slow_request_and_a_level_in_another_language_stand_out(engine):
    events = {n: ("info", f"Anfrage dauerte {20 + n % 30} ms") for n in range(600)}
    events |= {200: ("info", "Anfrage dauerte 9120 ms"), 400: ("fehler", "Platte voll")}
    result = summary(engine, log(events=events))
    assert result.metadata.data["levels"] == {"info": 599}
    assert "dauerte 9120 ms" in result.llm_content
    assert "FEHLER app.db: Platte voll" in result.llm_content


def test_a_crash_with_no_level_and_a_rare_event_are_kept(engine):
    crash = "served\npanic: nil map\n\ngoroutine 1 [running]:\n\t/app/batch.go:41 +0x1d"
    text = summary(engine, log(events={90: ("info", "config reloaded"), 99: ("info", crash)}))
    for fact in ("config reloaded", "panic: nil map", "/app/batch.go:41"):
        assert fact in text.llm_content


def test_an_access_log_goes_by_status(engine):
    line = '10.0.0.1 - - [04/Mar/2026:10:00:00 +0000] "GET /a/{} HTTP/1.1" {} 12\n'
    output = "".join(line.format(n, 200 if n % 50 else 504) for n in range(500))
    assert '"GET /a/0 HTTP/1.1" 504 12 [×10]' in summary(engine, output).llm_content


def test_a_log_too_large_to_read_whole_claims_no_totals(engine):
    result = summary(engine, log(events={5: ("error", "disk full")}) * 140)
    assert "counts are lower bounds" in result.message.content
    assert "disk full" in result.llm_content


def test_a_failed_run_and_a_ci_job_are_not_service_logs(engine):
    assert summary(engine, log(), exit_code=1).metadata.summarizer != "log"
    stamped = log("2026-03-04T{time}.1234567Z {LEVEL} {text}")
    assert summary(engine, stamped).metadata.summarizer != "log"
