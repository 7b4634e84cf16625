"""Gives released labels the types that their columns had."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from leakbound._tables._durations import parse_durations
from leakbound._tables._protocols import Sink, Source
from leakbound._tables._spelling import is_text

_TRUE = ["true", "t", "yes"]
_FALSE = ["false", "f", "no"]
_NO_TEXT = pa.scalar(None, pa.large_string())


def _require(condition: pa.Array) -> None:
    if not pc.all(condition, min_count=0).as_py():
        raise pa.ArrowInvalid("a label has no exact value")


def _parse_time(text: pa.Array, kind: pa.DataType) -> pa.Array:
    # Decimals that the unit cannot hold are refused, even when they are zeros.
    text = pc.replace_substring_regex(text, r"(\.\d*[1-9])0*(\D|$)|\.0+(\D|$)", r"\1\2\3")
    if pa.types.is_timestamp(kind):
        return text.cast(kind)
    if pa.types.is_time(kind):
        dated = pc.replace_substring_regex(text, "^(.)", r"1970-01-01 \1")
        return dated.cast(pa.timestamp("ns")).cast(kind)
    moments = text.cast(pa.timestamp("s"))
    days = moments.cast(pa.date32())
    _require(pc.equal(days.cast(moments.type), moments))
    return days.cast(kind)


def _parse(text: pa.Array, kind: pa.DataType) -> pa.Array:
    """Raise an ArrowException unless each text is exactly a value of that type."""
    if pa.types.is_null(kind):
        _require(text.is_null())
        return pa.nulls(len(text))
    if pa.types.is_boolean(kind):
        words = pc.ascii_lower(text)
        _require(pc.is_in(words, pa.array([*_TRUE, *_FALSE, None])))
        return pc.if_else(text.is_valid(), pc.is_in(words, pa.array(_TRUE)), None)
    if pa.types.is_duration(kind) and pc.any(pc.match_substring(text, " days")).as_py():
        return parse_durations(text, kind)
    if pa.types.is_integer(kind) or pa.types.is_duration(kind):
        _require(pc.match_substring_regex(text, r"^-?\d+(\.0*)?$"))
        whole = pc.replace_substring_regex(text, r"\.0*$", "")
        return (whole.cast(pa.int64()) if pa.types.is_duration(kind) else whole).cast(kind)
    if pa.types.is_floating(kind):
        values, exact = text.cast(kind), text.cast(pa.float64())
        again = values.cast(pa.large_string()).cast(pa.float64())
        _require(pc.or_(pc.equal(again, exact), pc.is_nan(exact)))
        return values
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_time(kind):
        return _parse_time(text, kind)
    if isinstance(kind, pa.BaseExtensionType):
        raise pa.ArrowInvalid("its storage is not its value")
    return text.cast(kind)


def _with_nulls(text: pa.Array) -> pa.Array:
    text = text.cast(pa.large_string())
    return pc.if_else(pc.equal(text, ""), _NO_TEXT, text)


class Labels:
    """The labels of one column as typed values. Their type depends on no batch.

    Args:
        labels: Every text that the column can hold. An empty one becomes a null.
        like: The type to give them if every label converts exactly; if not, they stay text.
        order: The categories of an ordered dictionary, from the least.
    """

    def __init__(
        self, labels: pa.Array, like: pa.DataType | None, order: pa.Array | None = None
    ) -> None:
        like = pa.string() if like is None else like
        is_categorical = pa.types.is_dictionary(like)
        text = _with_nulls(labels)
        wanted = like.value_type if is_categorical else like
        # pyarrow can neither take from views nor sort them.
        work = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
        try:
            self._values = _parse(text, work.get(wanted, wanted))
            # Two labels that the certificate tells apart must stay apart.
            if len(self._values.unique()) < len(text):
                raise pa.ArrowInvalid("two labels have one value")
        except pa.ArrowException:
            self._values, wanted, order = text.cast(pa.string()), pa.string(), None
        self.type: pa.DataType = wanted
        if is_categorical and not pa.types.is_null(wanted):
            self._ranks = self._values
            if order is not None:
                places = pc.index_in(self._values, order.cast(self._values.type))
                order = order if places.null_count == self._values.null_count else None
                self._ranks = self._values if order is None else places
            fits = len(text) < 2 ** (like.index_type.bit_width - 1)
            index = like.index_type if fits else pa.int32()
            self.type = pa.dictionary(index, wanted, ordered=order is not None)

    def take(self, indices: pa.Array) -> pa.Array:
        """Give the values at `indices`. A dictionary has only those among them, sorted."""
        if not pa.types.is_dictionary(self.type):
            return self._values.take(indices).cast(self.type)
        used = indices.unique()
        used = used.filter(self._values.take(used).is_valid())
        used = used.take(pc.sort_indices(self._ranks.take(used)))
        return pa.DictionaryArray.from_arrays(
            pc.index_in(indices, used).cast(self.type.index_type),
            self._values.take(used).cast(self.type.value_type),
            ordered=self.type.ordered,
        )


def _id_type(like: pa.DataType | None) -> pa.DataType:
    """Ids are not known in advance, so only types whose text always converts back will do."""
    if like is not None and pa.types.is_dictionary(like):
        like = like.value_type
    kinds = (is_text, pa.types.is_integer, pa.types.is_float64, pa.types.is_decimal)
    return like if like is not None and any(matches(like) for matches in kinds) else pa.string()


def origins_of(schema: pa.Schema) -> list[int | None]:
    """For each column that the core gives, the position of the source's column that it holds."""
    origins = [(field.metadata or {}).get(b"leakbound.origin") for field in schema]
    return [None if origin is None else int(origin) for origin in origins]


def declared_types(schema: pa.Schema) -> list[pa.DataType | None]:
    """For each column that the core gives, its type if it holds numbers of the core's own."""
    names = [(field.metadata or {}).get(b"leakbound.type") for field in schema]
    return [None if name is None else pa.type_for_alias(name.decode()) for name in names]


class Typing:
    """Converts the batches of one table, as the core gives them.

    Nothing of the source but types reaches the result: no metadata and no unused category.

    Args:
        origins: For each column, the position of the source's column that it holds, or None.
        like: The source. Without it, labels stay text.
        categoricals: Whether a dictionary comes back as one, and not as its values.
        declared: For each column without an origin, its type, if it is not text.
    """

    def __init__(
        self,
        origins: Sequence[int | None],
        like: Source | None,
        categoricals: bool = True,
        declared: Sequence[pa.DataType | None] = (),
    ) -> None:
        positions = sorted({origin for origin in origins if origin is not None})
        types: dict[int | None, pa.DataType] = {}
        orders: dict[int | None, pa.Array] = {}
        if like is not None and positions:
            for position, kind in zip(positions, like.schema(positions).types, strict=True):
                is_categorical = pa.types.is_dictionary(kind)
                types[position] = kind.value_type if is_categorical and not categoricals else kind
                if is_categorical and categoricals and kind.ordered:
                    orders[position] = self._order_of(like, position)
        self._likes = [(types.get(origin), orders.get(origin)) for origin in origins]
        for position, kind in enumerate(declared):
            if kind is not None:
                self._likes[position] = kind, None
        self._labels: dict[int, Labels] = {}

    @staticmethod
    def _order_of(like: Source, position: int) -> pa.Array | None:
        for batch in like.read([position]):
            if batch.num_rows > 0 and pa.types.is_dictionary(batch.column(0).type):
                return batch.column(0).dictionary
        return None

    def column(self, position: int, array: pa.Array) -> pa.Array:
        """Convert one column. Every dictionary that is given for it must be the same."""
        like, order = self._likes[position]
        if pa.types.is_dictionary(array.type):
            if position not in self._labels:
                self._labels[position] = Labels(array.dictionary, like, order)
            return self._labels[position].take(array.indices)
        return array.cast(_id_type(like)) if is_text(array.type) else array

    def batch(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """Convert every column."""
        columns = [self.column(position, array) for position, array in enumerate(batch.columns)]
        return pa.RecordBatch.from_arrays(columns, names=batch.schema.names)


class TypedSink:
    """A sink that gives labels their types, and passes them on to `sink`.

    With `categoricals`, a dictionary differs from batch to batch, which an IPC file does not allow.
    """

    def __init__(self, sink: Sink, like: Source | None, categoricals: bool = True) -> None:
        self._sink = sink
        self._like = like
        self._categoricals = categoricals
        self._typing = Typing([], None)
        self._confidential = False
        self._has_begun = False

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        """Learn the source's types. The labels, which settle the rest, come with a batch."""
        self._typing = Typing(
            origins_of(schema), self._like, self._categoricals, declared_types(schema)
        )
        self._confidential = confidential

    def write(self, batch: pa.RecordBatch) -> None:
        """Convert the rows, and pass them on."""
        typed = self._typing.batch(batch)
        if not self._has_begun:
            self._has_begun = True
            self._sink.begin(typed.schema, self._confidential)
        self._sink.write(typed)

    def finish(self) -> None:
        """Pass the call on."""
        self._sink.finish()

    def commit(self) -> None:
        """Pass the call on."""
        self._sink.commit()

    def abandon(self) -> None:
        """Pass the call on, if the sink has begun."""
        if self._has_begun:
            self._sink.abandon()
