"""Counting a Spark frame with Spark's own aggregation."""

from __future__ import annotations

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, functions, types

from leakbound.spark._tasks import WeightSplitter


def sum_by(
    rows: DataFrame, keys: Sequence[str], weight: str | None, splitter: WeightSplitter
) -> DataFrame:
    """The combinations of `keys`, and last their exact sums, or parts of them.

    An invalid weight takes the place of its sum, so that the core refuses it in its own words.
    """
    if weight is None:
        return rows.groupBy(*keys).count()
    if isinstance(rows.schema[weight].dataType, types.IntegralType):
        least = functions.min(weight)
        total = (
            functions.when(functions.count(weight) < functions.count("*"), "")
            .when(least < 0, least.cast("string"))
            .otherwise(_exact_sum(weight))
        )
        return rows.groupBy(*keys).agg(total)
    # Spark would round a sum of doubles, and its decimals hold only 38 digits.
    schema = (
        rows.select(*keys).schema.fields
        + types.StructType()
        .add("exponent", "long")
        .add("digits", "long")
        .add("invalid", "string")
        .fields
    )
    runs = rows.select(*keys, weight).mapInArrow(splitter, types.StructType(schema))
    part = functions.concat_ws("e", _exact_sum("digits"), functions.col("exponent").cast("string"))
    total = functions.coalesce(functions.min("invalid"), part)
    return runs.groupBy(*keys, "exponent").agg(total).drop("exponent")


def _exact_sum(name: str) -> Column:
    return functions.sum(functions.col(name).cast("decimal(38,0)")).cast("string")
