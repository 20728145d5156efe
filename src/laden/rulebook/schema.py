"""What a rulebook file may say. docs/rulebook-reference.md describes each key."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from laden.base.documents import Data
from laden.formula.terms import Rounding

Group = Literal["riders", "team"]
Count = Annotated[int, Meta(ge=1)]


class RulebookSpec(Struct):
    version: int = 1
    title: str = ""
    about: str = ""
    credit: str = ""
    places: list[str] = []
    units: Data = {}
    rulings: Data = {}
    character: Data = {}
    item: Data = {}
    functions: Data = {}
    tables: Data = {}
    traits: Data = {}
    kinds: Data = {}
    travel: Data = {}
    checks: Data = {}
    categories: Data = {}
    catalogue: Data = {}
    includes: list[str] = []
    variants: Data = {}
    actions: Data = {}
    clock: Data = {}
    time: Data = {}
    spans: Data = {}
    needs: Data = {}
    timers: Data = {}
    reasons: Data = {}
    room: Data = {}
    sheet: Data = {}
    examples: Data = {}


class ValueSpec(Struct):
    """An input, a formula or a ruling."""

    default: Any = None
    default_formula: str | None = None
    required: bool = False
    called: list[str] = []
    personal: bool = False
    formula: str | list[str] = []  # each house rule adds one, which has the one before as `base`
    over: Group | None = None  # it gathers their value named by one of the next three
    sum: str = ""
    lowest: str = ""
    highest: str = ""
    type: Literal["number", "boolean", "text", "dice", "item"] | None = None
    words: list[str] = []  # that one of type "dice" may be instead
    choices: list[str] = []
    names: Data = {}
    min: Any = None
    max: Any = None
    step: Any = None
    round: Rounding | None = None
    label: str = ""
    unit: str = ""
    unit_if: dict[str, str] = {}
    about: str = ""
    reason: str = ""
    estimate: bool = False
    hidden: bool = False
    when: str | None = None


class FunctionSpec(Struct):
    of: list[str]
    formula: str
    label: str = ""
    about: str = ""


class TableSpec(Struct):
    columns: list[str]
    rows: list[list[Any]]
    about: str = ""


class EffectSpec(Struct):
    on: str
    add: Any = None
    times: Any = None
    at_least: Any = None
    at_most: Any = None
    set: Any = None
    when: str | None = None
    name: str = ""
    lasts: str | None = None


class TraitSpec(Struct):
    about: str = ""
    aliases: list[str] = []
    replaces: list[str] = []
    effects: list[Any] = []


class CheckSpec(Struct):
    require: str
    says: str
    each_item: bool = False


class EntrySpec(Struct):
    """The keys of a catalogue entry that are not item fields."""

    category: str = ""
    varies_as: str = field(default="", name="varies-as")  # so that no field can have its name
    stands_for: list[str] = field(default_factory=list, name="stands-for")
    pieces: tuple[Count, Count] | None = field(default=None, name="in-pieces")  # fewest and most
    per_lot: Count | None = field(default=None, name="per-lot")  # in a quiver, a case or a bundle
    aliases: list[str] = []
    about: str = ""
    estimate: list[str] = []
    needs: list[str] = []
    contents: list[Any] = []
    effects: list[Any] = []
    active: bool = False
    own: bool = False


class SheetSpec(Struct):
    show: list[str] = []
    item: list[str] = []
    slowest: str | None = None
    bar: Any = None
    limit: str | None = None
    slots: Any = None
    starter: Data = {}


class ExampleSpec(Struct):
    character: Data = {}
    riders: list[Data] = []
    team: list[Data] = []
    options: Data = {}
    expect: Data = {}
    items: dict[str, Data] = {}
    problems: bool | None = None
    about: str = ""
