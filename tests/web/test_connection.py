import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme

from tests.support import PATIENCE_SECONDS, execute, wait_until
from tests.web.site import LOOPBACK, NAME, Site
from toolgist.core.cancellation import Cancellation
from toolgist_protocol import ExecuteToolParams


@pytest.mark.parametrize("host", [LOOPBACK, NAME])
def test_loopback_is_refused_before_any_connection(engine_with, site, host):
    result = execute(engine_with(), "http_request", url=f"http://{host}:{site.port}/")
    assert result.status == "denied"
    assert "loopback" in result.error
    assert "allowHosts" in result.llm_content
    assert site.connections == 0


def test_every_redirect_is_judged(engine_with, site, other_site):
    engine = engine_with(allowHosts=[f"{LOOPBACK}:{site.port}"])
    url = site.serve(status=302, location=other_site.serve("private"))
    result = execute(engine, "http_request", url=url)
    assert result.status == "denied"
    assert f"redirected to {other_site.url}/" in result.error
    assert other_site.connections == 0


def test_a_name_is_looked_up_once_and_still_names_the_site(engine_with, site, lookups):
    site.serve("hello")
    result = execute(engine_with(allowHosts=[NAME]), "http_request", url=f"{NAME}:{site.port}")
    assert result.llm_content == "HTTP 200 OK\nhello"
    assert lookups.count(NAME) == 1
    assert site.seen[0].headers["host"] == f"{NAME}:{site.port}"


def test_proxies_in_the_environment_are_not_used(engine, site, other_site, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, other_site.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert execute(engine, "http_request", url=site.serve("direct")).status == "ok"
    assert other_site.connections == 0


@pytest.mark.parametrize(("certified", "status"), [(NAME, "ok"), ("other.test", "failed")])
def test_the_certificate_must_match_the_name(engine, tmp_path, monkeypatch, certified, status):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(certified, LOOPBACK).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with Site(tls) as site:
        site.serve("hello")
        result = execute(engine, "http_request", url=f"https://{NAME}:{site.port}/")
    assert result.status == status
    assert ("hello" if status == "ok" else "certificate") in result.llm_content


def test_a_closed_port_and_an_unknown_name_are_told_apart(engine):
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        url = f"http://{LOOPBACK}:{closed.getsockname()[1]}"
        assert "could not connect to 127.0.0.1:" in execute(engine, "http_request", url=url).error
    error = execute(engine, "http_request", url="http://gone.test").error
    assert "could not look up gone.test" in error


def test_a_failed_connection_says_that_the_proxy_was_not_used(engine, other_site, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", other_site.url)
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        for url in (f"http://{LOOPBACK}:{closed.getsockname()[1]}", "http://gone.test"):
            error = execute(engine, "http_request", url=url).error
            assert "HTTPS_PROXY is set, but the web tools use no proxy" in error


def test_a_connection_that_never_comes_says_so_too(engine, site, other_site, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", other_site.url)
    released = threading.Event()

    def silent(*_, **__):
        released.wait()
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", silent)
    result = execute(engine, "http_request", url=site.url, timeout_seconds=0.05)
    released.set()
    assert result.status == "timed_out"
    assert "no connection; HTTPS_PROXY is set" in result.llm_content


def test_a_cancel_hangs_up_on_a_silent_server(engine, site):
    url, cancellation = site.serve(status=None), Cancellation()
    params = ExecuteToolParams(tool="http_request", arguments={"url": url, "timeout": 3600})
    with ThreadPoolExecutor() as pool:
        pending = pool.submit(engine.execute, params, cancellation)
        wait_until(lambda: site.seen)
        cancellation.cancel()
        assert pending.result(PATIENCE_SECONDS).status == "cancelled"
    assert site.hung_up.wait(PATIENCE_SECONDS)
