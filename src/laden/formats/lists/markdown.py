"""Reading Markdown, with the wiki links and comments of Obsidian."""

from __future__ import annotations

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from laden.base import limits
from laden.base.errors import LadenError
from laden.formats.lists.lines import LINE_LENGTH, ListLine, Worksheet
from laden.formats.lists.text import plain_lines
from laden.formats.lists.words import is_category, place_of

CHARACTERS = 500_000

_HIDDEN = re.compile(  # front matter, "<!-- a comment -->" and "%% a comment %%"
    r"\A---\n.*?\n---$|<!--.*?(?:-->|\Z)|%%.*?(?:%%|\Z)", re.DOTALL | re.MULTILINE
)
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]\n]*)\]\]")  # "[[Items/Rope|rope]]"
_MARKUP = re.compile(r"[*_~`\[<&\\]")  # text with none of these needs no parsing
_CHECKBOX = re.compile(r"^\[[ xX]\] +|^\[!\w+\][-+]? *")  # "[x] ", or a callout's "[!note] "
_LEAD_IN = re.compile(r"^\*\*(\w[\w ]{0,40})\*\* (?=[\w\[*+])")  # "**Worn** ", before a thing
_INDENT = "\u00a0\u2003↳└├─→> "  # what people indent a cell with
_QUOTED = re.compile(r"^(?: *> ?)+")
_RULE = re.compile(r"[-:= ]*")  # ":---:"

_blocks = MarkdownIt("commonmark", {"maxNesting": 4 * limits.NESTING}).enable("table")
_blocks.disable(["code", "html_block", "inline"])
_inline = MarkdownIt("commonmark").enable("strikethrough")


def read_markdown(text: str) -> Worksheet:
    if len(text) > CHARACTERS:
        raise LadenError(
            f"has over {CHARACTERS:,} characters. Put the gear in a file of its own.", code="limit"
        )
    # A comment between two rows would end their table, so its lines go, but not their numbers.
    marked = _HIDDEN.sub(lambda found: "\0" + "\n\0" * found[0].count("\n"), text)
    kept = {
        number: _WIKI_LINK.sub(_link_text, line.replace("\0", ""))
        for number, line in enumerate(marked.split("\n"), 1)
        if "\0" not in line or line.replace("\0", "").strip()
    }
    numbers = list(kept)
    lines = [line for line in _lines(list(kept.values())) if not _is_rule(line)]
    for line in lines:
        # In a table that is not well formed, any row above a rule would pass for a header.
        if line.form == "header" and line.number and kept[numbers[line.number - 1]][:1] == "|":
            line.form = "row"
        line.number = numbers[line.number]
    return Worksheet(lines, document=True)


def _link_text(link: re.Match[str]) -> str:
    target, _, shown = link[1].partition("|")
    return (shown or re.split("[/#]", target)[-1]).strip()


def _with_colon(lead_in: re.Match[str]) -> str:
    """Stat blocks write "**Worn** backpack, cloak"."""
    return f"{lead_in[1]}: " if is_category(lead_in[1]) or place_of(lead_in[1]) else lead_in[0]


def _lines(source: list[str]) -> Iterator[ListLine]:
    """Their numbers count from 0."""
    tokens = _blocks.parse("\n".join(source))
    bullets, row = list[int](), list[str]()  # how far each open bullet is indented
    for n, token in enumerate(tokens):
        start = token.map[0] if token.map else 0
        if token.type.startswith("list_item"):
            bullets = [*bullets, _indent(source[start])] if token.nesting > 0 else bullets[:-1]
            if len(bullets) - 1 > limits.NESTING:  # the containers around it
                raise LadenError(f"has lists nested over {limits.NESTING} deep.", code="limit")
        elif token.type == "tr_open":
            opening, row = token, []
        elif token.type == "tr_close" and opening.map and "|" not in source[opening.map[0]]:
            # A table runs on to the next empty line, but a line with no bar is not meant as a row.
            yield from _paragraph(opening.map[0], row[0], "p", 0, is_bullet=False)
        elif token.type == "tr_close" and opening.map:
            line = _line(opening.map[0], row)
            line.form = "header" if tokens[n - 1].tag == "th" else "row"
            yield line
        elif token.type == "fence" and not token.info:  # as lists are pasted into chat
            for line in plain_lines(token.content.split("\n")):
                line.number += start
                yield line
        elif token.type == "inline" and tokens[n - 1].tag in ("th", "td"):
            row.append(token.content)
        elif token.type == "inline":
            is_bullet = n > 1 and tokens[n - 2].type == "list_item_open"
            tag = tokens[n - 1].tag
            leads_on = source[start].rstrip("*_ ").endswith(":")
            for line in _paragraph(start, token.content, tag, len(bullets), is_bullet):
                line.numbered = line.form == "bullet" and bool(tokens[n - 2].info)
                if line.form == "text" and line.depth and not (is_bullet and leads_on):
                    # CommonMark runs a line on from the bullet above, however it is indented.
                    inside = sum(each < _indent(source[line.number]) for each in bullets)
                    line.depth = inside + 1 if inside else 0
                yield line


def _indent(line: str) -> int:
    line = _QUOTED.sub("", line).expandtabs(4)
    return len(line) - len(line.lstrip())


def _paragraph(
    start: int, content: str, tag: str, depth: int, is_bullet: bool
) -> Iterator[ListLine]:
    texts = content.split("\n")
    for n, text in enumerate(texts):
        if text.lstrip().startswith("|"):  # a table that is not quite well formed
            yield _line(start + n, text.strip().strip("|").split("|"))
            continue
        line = _line(
            start + n,
            [_LEAD_IN.sub(_with_colon, _CHECKBOX.sub("", text.strip().removesuffix("\\")))],
        )
        if tag != "p" and len(texts) == 1 and not depth:
            line.form, line.depth = "heading", int(tag[1])
        elif is_bullet and not n:
            line.form, line.depth = "bullet", depth
        else:
            # A line in bold that follows a list with no gap is still a heading.
            line.form, line.depth = "text", depth + 1 if depth and not line.strong else 0
        yield line


def _line(number: int, texts: list[str]) -> ListLine:
    line = ListLine(number, [])
    for at, text in enumerate(texts):
        plain, tag = _plain(text.strip())
        if not any(line.cells):
            line.strong, line.struck = tag == "strong", tag == "s"
        bare = plain.lstrip(_INDENT) if len(texts) > 1 else plain
        if bare != plain:
            line.indents = (line.indents or {}) | {at: len(plain) - len(bare)}
        line.cells.append(" ".join(bare.split()))
    return line


def _plain(text: str) -> tuple[str, str]:
    """Text without its markup or what is struck out, and the tag that is around it, if any."""
    if len(text) > LINE_LENGTH or not _MARKUP.search(text):
        return text, ""
    shown, struck, tags, bold = "", "", list[str](), True
    for token in _inline.parseInline(text)[0].children or ():
        if token.nesting:
            tags = [*tags, token.tag] if token.nesting > 0 else tags[:-1]
        elif "s" in tags:
            struck += token.content
        elif token.type != "image":
            content = " " if token.type == "html_inline" else token.content
            shown += content
            bold &= "strong" in tags or not content.strip(": ")
    if struck and not re.match(r"[\s*_]*[^\W_]", shown):  # at most a remark is left
        return struck + shown, "s"
    return shown, "strong" if bold else ""


def _is_rule(line: ListLine) -> bool:
    return line.form != "header" and all(_RULE.fullmatch(str(cell)) for cell in line.cells)
