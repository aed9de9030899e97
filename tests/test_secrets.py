import pytest

from htcondor_exporter.condor.secrets import redact, redact_reason


@pytest.mark.parametrize(
    "login", ["u:LEAK", "u:LEAK/x", ":LEAK", "u:p@LEAK", "LEAK", "a@b.org:LEAK", "u:12/LEAK", "u:LE#A?K"]
)
def test_a_login_in_a_url(login):
    assert redact(f"from https://{login}@host.example/a,s3://{login}@b/c") == (
        "from https://[redacted]@host.example/a,s3://[redacted]@b/c"
    )


@pytest.mark.parametrize(
    "url", ["https://a.example:8443/x@2", "file:///home/a@b", "docker://ubuntu:24.04@sha256:ab", "https://a/?to=b@c"]
)
def test_an_at_sign_that_is_no_login(url):
    assert redact(url) == url


def test_a_password_too_long_to_reach_its_host():
    assert "LEAK" not in redact(f"https://u:{'LEAK' * 999}@host/")


@pytest.mark.parametrize(
    "text",
    ["<192.0.2.7:9618>#LEAK", "eyJhLEAK.a.b", "BEARER LEAK", "Authorization: Basic LEAK", "API_KEY=LEAK", "a?sig=LEAK"],
)
@pytest.mark.parametrize("word", ["job 1.0", "job 2.0", "tâche"])
def test_each_kind_of_secret_is_found_however_often_its_line_comes(text, word):
    assert redact(word) == word
    assert "LEAK" not in redact(f"{word} {text}")


def test_a_long_reason_keeps_its_end_and_no_secret_that_the_cut_goes_through():
    for padding in range(0, 500, 20):
        reason = f"start {'a ' * 400}token={'s' * 200} {'b' * padding} the cause"
        shown = redact_reason(reason)
        assert shown.startswith("start") and shown.endswith("the cause")
        assert "sss" not in shown
        assert len(shown) < 1100
