import pytest

from toolgist.web.reply import WebError
from toolgist.web.requests import first_request, redirected


@pytest.mark.parametrize(
    ("written", "url"),
    [
        (" docs.test/a b ", "https://docs.test/a%20b"),
        ("localhost:3000/api", "http://localhost:3000/api"),
        ("HTTP://user:made-up@docs.test/", "http://docs.test/"),
    ],
)
def test_a_url_is_taken_as_a_browser_would(written, url):
    assert first_request(written, "GET", {}, None).url == url


@pytest.mark.parametrize(
    ("url", "method", "headers", "error"),
    [
        ("file:///notes.txt", "GET", {}, "must start with http"),
        ("", "GET", {}, "must start with http"),
        ("http://", "GET", {}, "name a host"),
        ("http://docs.test:99999", "GET", {}, "no port 99999"),
        ("http://docs.test:x", "GET", {}, "not valid"),
        ("http://xn--/", "GET", {}, "not valid"),
        ("http://docs.test", "GET /", {}, "`method`"),
        ("http://docs.test", "GET", {"A": "1\r\nB: 2"}, "`headers`"),
        ("http://docs.test", "GET", {"A B": "1"}, "`headers`"),
        ("http://docs.test", "GET", {"A": ["1"]}, "`headers`"),
    ],
)
def test_bad_input_is_named(url, method, headers, error):
    with pytest.raises(WebError, match=error):
        first_request(url, method, headers, None)


@pytest.mark.parametrize(
    ("start", "location", "keeps"),
    [
        ("http://a.test/x", "/y", True),
        ("http://a.test/x", "http://A.test:80/y", True),
        ("http://a.test/x", "https://a.test/x", True),
        ("https://a.test/x", "http://a.test/x", False),
        ("http://a.test/x", "http://a.test:81/x", False),
        ("https://a.test/x", "//b.test/x", False),
    ],
)
def test_credentials_stay_with_their_origin(start, location, keeps):
    headers = {"Authorization": "made-up", "Cookie": "a=1", "X-Api-Key": "2", "Accept": "text/csv"}
    request = redirected(first_request(start, "GET", headers, None), 302, location)
    assert [name in request.headers for name in headers] == [keeps, keeps, keeps, True]
    assert request.headers["host"] == request.url.netloc.decode()


@pytest.mark.parametrize(
    ("method", "status", "expected"),
    [
        ("POST", 301, ("GET", b"", None)),
        ("PUT", 303, ("GET", b"", None)),
        ("PUT", 302, ("PUT", b"[1]", "application/json")),
        ("POST", 307, ("POST", b"[1]", "application/json")),
    ],
)
def test_what_a_redirect_does_to_method_and_body(method, status, expected):
    request = redirected(first_request("http://a.test", method, {}, "[1]"), status, "/next")
    assert (request.method, request.content, request.headers.get("content-type")) == expected


def test_a_redirect_must_stay_on_the_web():
    with pytest.raises(WebError, match="redirected to file:"):
        redirected(first_request("http://a.test", "GET", {}, None), 302, "file:///notes.txt")


@pytest.mark.parametrize(
    ("body", "content_type"),
    [("a=1&b%5B%5D=", "application/x-www-form-urlencoded"), ("a = 1\n", None), ("plain", None)],
)
def test_a_form_is_sent_as_one(body, content_type):
    request = first_request("http://a.test", "POST", {}, body)
    assert request.headers.get("content-type") == content_type
