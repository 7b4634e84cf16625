"""Spark frames, for tables beyond one machine.

There is nothing to call here: `leakbound.design`, `leakbound.release` and the rest take a PySpark
DataFrame as it is. Spark counts the rows, the driver designs, and the executors draw.

>>> mechanism = leakbound.design(spark_frame, secret="sex", useful="job", epsilon=0.1)
>>> mechanism.release(spark_frame, shuffle=True).write.parquet("released")
"""

__all__ = ["MAX_COMBINATIONS", "MAX_GROUPED_ROWS"]

MAX_COMBINATIONS: int = 2_000_000
"""The most combinations of values whose counts are brought to the driver. It may be assigned to."""

MAX_GROUPED_ROWS: int = 20_000_000
"""The most rows that `protect` or `group_size=` brings to the driver. It may be assigned to."""
