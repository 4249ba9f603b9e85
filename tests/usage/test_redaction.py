import json
import random
import string
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsense.usage.redaction import redacted

ALPHANUMERIC = string.ascii_letters + string.digits
# {} is 36 letters and digits. All of these are made up.
SECRETS = [
    "https://hooks.slack.com/services/T01/B02/{}",
    "https://discord.com/api/webhooks/123/{}",
    "p4 -u jo -P {} sync",
    "curl -s -u jo:{} example.com",
    *("sk-{}", "sk-ant-api03-{}", "ghp_{}", "github_pat_{}", "hf_{}", "xoxb-12-{}", "AIza{}"),
    *("eyJhbGciOiJIUzI1NiJ9.{0}.{0}", "Authorization: Bearer {}", "authorization=Basic {}=="),
    *("Bearer {}", "https://me:{}@example.test/x", "postgres://me:a@{}@example.test", "pwd={}"),
    *("https://example.test/?a=1&api_key={}&b=2", "https://example.test/f?X-Amz-Signature={}"),
    *("password: {}", 'password = "two words {}"', "my password is {}", "密码\uff1a{}"),
    *('{{"apiKey": "{}"}}', "OPENAI_API_KEY={}", "--token {}", "--api-key={}", "key = '1{}'"),
    *("the token is 1{}", "client_secret: {}", "Cookie: id={}"),
    "-----BEGIN RSA PRIVATE KEY-----\nabc\n{}\n-----END RSA PRIVATE KEY-----",
]
HOMES = [
    *(r"C:\Users\{}", r"d:\users\{}", "C:/Users/{}", r"\\?\C:\Users\{}", "/c/Users/{}"),
    *("/mnt/c/Users/{}", "/c:/Users/{}", "file:///C:/Users/{}", r"C:\Documents and Settings\{}"),
    *("/Users/{}", "/home/{}", "/var/home/{}", "file:///home/{}", r"\\wsl$\Ubuntu\home\{}"),
    *(r"\\nas\home\{}", r"\\files.studio\Users$\{}"),
]
before = st.sampled_from(["", "open ", "a\n", "(", "x=", '"', "打开", "\t"])
spelling = st.sampled_from(
    [
        str,
        json.dumps,
        lambda text: json.dumps(text, ensure_ascii=False).replace("/", "\\/"),
        lambda text: json.dumps(json.dumps(text)),
    ]
)


@pytest.mark.parametrize("form", SECRETS)
@pytest.mark.parametrize("letters", [ALPHANUMERIC, "0123456789abcdef"])
def test_a_secret_is_hidden_however_it_is_quoted(form, letters):
    secret = "".join(random.Random(form).choices(letters, k=36))
    for start in "", "a\n", "用":
        text = f"{start}{form.format(secret)}\nnext door"
        for spelt in text, json.dumps(text), json.dumps(json.dumps(text)):
            assert secret[4:12] not in redacted(spelt), spelt
        assert redacted(text).endswith("next door")


@given(st.text(ALPHANUMERIC + '-_+/="\\$.*', min_size=8, max_size=40), before, spelling)
def test_a_configured_key_is_hidden_whatever_its_shape(key, start, spelt):
    assert redacted(spelt(f"{start}{key} end"), [key]).count("[secret]") >= 1
    assert redacted(f"<{quote(key, '')}>", [key]) == "<[secret]>"


def test_a_short_configured_key_is_hidden_only_as_a_word():
    assert redacted("the box x", ["x"]) == "the box [secret]"


@given(
    st.sampled_from(HOMES),
    st.sampled_from(["zq", "zq.qz", "Zq Qz", "O'Zq", "张zq三", "zq-1_qz", "ZQ~1"]),
    before,
    st.sampled_from("/\\"),
    spelling,
)
def test_a_home_folder_loses_its_name_and_the_rest_stays(home, name, start, slash, spelt):
    said = redacted(spelt(f"{start}{home.format(name)}{slash}Maps{slash}keep.glb next"))
    assert "zq" not in said.casefold() and "qz" not in said.casefold()
    assert "~" in said and "Maps" in said and "keep.glb next" in said


def test_the_users_own_home_is_found_anywhere(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/data/people/Zq Qz"))
    assert redacted("in /data/people/Zq Qz/a and /data/people/zq qz.") == "in ~/a and ~."
    assert redacted("C%3A%5CUsers%5Czq%5Ca") == "~%5Ca"


@given(
    st.sampled_from(["Chest", "SM_Key_Gold", "SK_Token", "secret_door", "sk_live", "Passage"]),
    st.text("0123456789abcdef", min_size=4, max_size=64),
    st.sampled_from(["{}", "the key is {}", '{{"handle": "{}"}}', "{}: on(floor)", "/root/{}"]),
    st.sampled_from([str.lower, str.upper]),
)
def test_handles_with_hashes_survive(name, digest, form, case):
    text = form.format(f"{name}_{case(digest)}" if name != "sk_live" else f"task-{digest}")
    assert redacted(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Where is the secret door, and is the key on the table? The token is behind it.",
        "/Game/Users/Props/SM_Crate.SM_Crate /World/home/kitchen /Home/Kitchen/Sink",
        "StaticMeshActor_UAID_E04F43E60CDCC5A601_1234567890",
        "SMModularDungeonWallCornerInnerBroken02Variant3LOD0",
        "http://127.0.0.1:8000/captures/0123456789abcdef.png @gsdl v0.1",
    ],
)
def test_talk_of_levels_survives(text):
    assert redacted(text) == text


def test_most_bare_random_keys_are_hidden():
    keys = ["".join(random.Random(seed).choices(ALPHANUMERIC, k=40)) for seed in range(300)]
    assert sum(redacted(each) == "[secret]" for each in keys) > 285


@given(st.integers(1, 60))
def test_a_cut_leaves_no_part_of_a_secret(most):
    assert "zq" not in redacted("use sk-" + "zq" * 20, most=most)
    assert "zq" not in redacted("pwd=" + "a" * (7990 - most) + " sk-" + "zq" * 60)


@given(st.text(st.characters(), max_size=50))
def test_any_text_can_be_saved(text):
    assert len(redacted(text + "\ud800", most=20).encode().decode()) <= 20
