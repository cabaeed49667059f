import sys

import pytest

from tests.support import Daemon, RpcError


@pytest.fixture
def fresh(root, state):
    with Daemon(root, state, start=False) as daemon:
        yield daemon


def test_capabilities_from_a_newer_editor_are_ignored_and_the_others_count(fresh):
    capabilities = {
        "general": {"positionEncodings": ["utf-8"], "markdown": {}},
        "workspace": {"symbol": {"symbolKind": {"valueSet": [1, 99]}}},
        "textDocument": {"hover": {"contentFormat": ["html"]}, "semanticTokens": {}},
    }
    reply = fresh.request("initialize", capabilities=capabilities, trace="compact", clientInfo={})
    assert reply["capabilities"]["positionEncoding"] == "utf-8"


def test_a_bad_field_that_matters_is_refused_by_name(fresh, root):
    with pytest.raises(RpcError, match=r"\$\.workspaceFolders\[0\]\.uri"):
        fresh.request("initialize", capabilities={}, workspaceFolders=[{"name": "a"}])
    fresh.initialize()
    with pytest.raises(RpcError, match=r"missing @ \$\.textDocument"):
        fresh.request("textDocument/foldingRange")


@pytest.mark.parametrize("prefix", ["file://", "file://localhost", ""])
@pytest.mark.skipif(sys.platform == "win32", reason="its URIs are those of POSIX paths")
def test_a_local_root_is_found_however_it_is_spelled(fresh, root, prefix):
    (root / "inner").mkdir()
    fresh.request("initialize", capabilities={}, rootUri=f"{prefix}{root}/inner")
    assert fresh.tool("bash", command="pwd")["llmContent"] == f"{root}/inner\n"
    assert fresh.sent("window/showMessage") == []


@pytest.mark.parametrize("uri", ["memfs:/project", "file:///no/such/project", "file:///project%00"])
def test_a_root_that_cannot_be_used_draws_a_warning(fresh, uri):
    fresh.request("initialize", capabilities={}, rootUri=uri)
    (warning,) = fresh.sent("window/showMessage")
    assert "project" in warning["message"]
