"""Pages carry our scripts without most of their comments, and with all of their code."""

import pytest
from pygments.token import Comment

from attention_lab.site.blocks.code import ScriptLexer
from attention_lab.site.theme.theme import OURS, Theme

NAMES = sorted(path.relative_to(OURS).as_posix() for path in OURS.glob("js/**/*.js"))


def code(text):
    tokens = ScriptLexer().get_tokens(text)
    return [value for kind, value in tokens if kind not in Comment and value.strip()]


def test_only_comments_are_lost():
    theme = Theme()
    assert [name for name in NAMES if code(theme.script(name)) != code(theme.read(name))] == []
    assert sum(len(theme.script(name)) for name in NAMES) < 0.9 * sum(
        map(len, map(theme.read, NAMES))
    )


@pytest.mark.parametrize("name", ["js/maths/attention.js", "js/model/bert.js"])
def test_what_students_read_keeps_them(name):
    assert Theme().script(name) == (OURS / name).read_text("utf-8")
