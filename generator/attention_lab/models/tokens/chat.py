"""Writing chat messages as one text, with the model's own template.

A template comes with the model, and is not trusted: it runs in Jinja's immutable sandbox, with
the helpers that transformers gives it.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from attention_lab.faults import Fault
from attention_lab.models.hub.files import ModelFiles
from attention_lab.models.tokens.settings import named_tokens

TEMPLATE_FILE = "chat_template.jinja"
EXAMPLE = '{"role": "user", "content": "Hello"}'


def render_chat(
    files: ModelFiles, settings: dict[str, Any], messages: Sequence[Mapping[str, Any]]
) -> str:
    """The text ends by opening the assistant's turn, unless the last message is the assistant's."""
    _check_messages(messages)
    template = _find_template(files, settings)
    special = {role: token.content for role, token in named_tokens(settings).items()}
    try:
        return _compile(template).render(
            messages=[dict(message) for message in messages],
            add_generation_prompt=messages[-1]["role"] != "assistant",
            tools=None,
            documents=None,
            **special,
        )
    except Fault as refusal:
        problem = f"refuses these messages: {refusal}"
    except Exception as error:  # a template can fail in any way that an expression can
        problem = f"fails ({type(error).__name__}: {error})"
    raise Fault(f'the chat template of the model "{files.name}" {problem}')


def _check_messages(messages: object) -> None:
    if not isinstance(messages, list | tuple) or not messages:
        raise Fault(f"a chat is a list of one or more messages, such as [{EXAMPLE}]")
    for number, message in enumerate(messages, 1):
        for key in ("role", "content"):
            if not isinstance(message, Mapping) or not isinstance(message.get(key), str):
                raise Fault(f'message {number} needs a "{key}" that is a string, as in {EXAMPLE}')


def _find_template(files: ModelFiles, settings: dict[str, Any]) -> str:
    if files.fetch(TEMPLATE_FILE):
        try:
            return files.path(TEMPLATE_FILE).read_text("utf-8")
        except (OSError, ValueError) as error:
            raise files.damaged(TEMPLATE_FILE, error) from None
    template = settings.get("chat_template")
    if isinstance(template, list):  # several, each with a name
        template = {t.get("name"): t.get("template") for t in template if isinstance(t, dict)}
    if isinstance(template, dict):
        template = template.get("default")
    if not isinstance(template, str):
        raise Fault(
            f'the model "{files.name}" has no chat template. Give it plain text, or use a chat '
            'model such as "HuggingFaceTB/SmolLM2-135M-Instruct".'
        )
    return template


@lru_cache(maxsize=8)
def _compile(template: str) -> Template:
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[GenerationTag, "jinja2.ext.loopcontrols"]
    )
    sandbox.filters["tojson"] = _to_json
    sandbox.globals["raise_exception"] = _refuse_messages
    sandbox.globals["strftime_now"] = lambda pattern: datetime.now().strftime(pattern)
    return sandbox.from_string(template)


class GenerationTag(Extension):
    """{% generation %} marks the assistant's words for training, and changes no text."""

    tags = {"generation"}  # noqa: RUF012 (Jinja declares it so)

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True))


def _to_json(value: object, ensure_ascii: bool = False, **layout: Any) -> str:
    """Jinja's own filter would sort keys and escape for HTML."""
    return json.dumps(value, ensure_ascii=ensure_ascii, **layout)


def _refuse_messages(reason: object) -> NoReturn:
    raise Fault(str(reason))
