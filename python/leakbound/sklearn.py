"""A scikit-learn transformer: `fit` designs a mechanism, and `transform` releases rows."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from leakbound._base._values import PathLike
from leakbound._base._versions import require_recent

try:
    from sklearn import get_config
    from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    require_recent("sklearn", ImportError)
    raise ImportError(
        "leakbound.sklearn needs scikit-learn 1.6 or later: pip install --upgrade scikit-learn"
    ) from error

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from leakbound import _sklearn_features as _features
from leakbound._base._errors import InputError
from leakbound._calls._options import CriterionName, ProblemOptions
from leakbound._calls._request import require_known
from leakbound._calls._run import Notice, issue_warnings
from leakbound._calls._types import Column, Columns
from leakbound._commands import count, design
from leakbound._mechanism import release_rows

__all__ = ["Releaser"]

_COLUMN_PARAMETERS = ("secret", "useful", "keep", "target", "bins", "quantiles")
_OTHER_PARAMETERS = ("epsilon", "criterion", "access", "utility", "confidence", "pool_below")
_RELEASE_PARAMETERS = ("unseen", "key", "allow_small_values", "allow_revealing")
# Whoever sets one of these wants a plain mechanism.
_PLAIN_OPTIONS = (
    "keep",
    "bins",
    "bin_width",
    "quantiles",
    "pool_below",
    "survey_weight",
    "separately",
    "after",
    "as_values",
    "method",
)
# The rest of a table's options are about files, or would make a row stand for several people.
_DESIGN_OPTIONS = [*ProblemOptions.__annotations__, "spellings", "numbers", "exact_text", "threads"]


class Releaser(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replace the useful columns by random outputs that reveal little about a secret.

    The result has the `keep` columns and the mechanism's, and nothing else: never the secret. It is
    categorical, so an encoder usually follows. A frame comes back as the kind that went in.

    The bound is certified for the rows of `fit`. Other rows may exceed it, and `transform` then
    warns with `leakbound.ExcessWarning` where `leakbound.release` would refuse.

    With `learn`, it takes any number of raw columns and gives numbers: a `group`, and its `score`
    for the target. The bound is then certified for new rows, and not for those of `fit`.

    Each `transform` draws afresh from a secure generator. There is no `random_state`, since
    whoever guessed it could undo the noise: `key` and `id` make draws repeat.

    >>> make_pipeline(Releaser("sex", ["job"], epsilon=0.1), OneHotEncoder(), LogisticRegression())

    Parameters
    ----------
    secret, useful
        What to protect and what to release: names, or positions from 0, one or a list.
    epsilon, criterion, access, utility, confidence
        The problem, as for `leakbound.design`.
    keep
        Columns to pass on as they stand. The bound is then on what the output adds to them.
    target
        Columns of X to keep information about, in place of the useful ones.
    supervised
        Keep information about y too, as a target. Otherwise y is ignored, unless it learns.
    learn
        Learn the mechanism, as `leakbound.design` does, for the one target, or else for y. By
        default it does so when there is either, and a plain design would be refused: under
        "parity", and when most rows are unique.
    bins, quantiles, pool_below
        How cells become categories: dicts by column, as for `leakbound.design`.
    design_options
        A dict of its other keywords, such as `alpha`, `method` or `effort`.
    unseen
        For a value that `fit` never saw: "stop", "blank" or "random". Such rows are outside the
        guarantee.
    key, id
        A file from `leakbound.key`, and the column that says whose row each is. A person then gets
        the same output in every `transform`.
    allow_small_values, allow_revealing
        As for `leakbound.release`.

    Attributes
    ----------
    mechanism_ : leakbound.Mechanism
        It holds the counts of secret by useful values, so keep a pickle of this object private.
    leakage_on_fit_
        After `fit_transform` with `learn`: what was measured on those rows, by criterion.
    n_features_in_, feature_names_in_
        The columns of `fit`. Those of an array are called x0, x1 and so on.
    """

    # For a pickle of the first release, which had no such parameter.
    learn: bool | None = None

    def __init__(
        self,
        secret: Columns,
        useful: Columns,
        *,
        epsilon: float | None = None,
        criterion: CriterionName = "lift",
        access: Literal["hidden", "observed"] = "hidden",
        utility: Literal["information", "accuracy"] = "information",
        confidence: float | None = None,
        keep: Columns | None = None,
        target: Columns | None = None,
        supervised: bool = False,
        bins: Mapping[Any, Sequence[Any]] | None = None,
        quantiles: Mapping[Any, int] | None = None,
        pool_below: int | Mapping[Any, int] | None = None,
        design_options: Mapping[str, Any] | None = None,
        unseen: Literal["stop", "blank", "random"] = "stop",
        key: PathLike | None = None,
        id: Column | None = None,
        allow_small_values: bool = False,
        allow_revealing: bool = False,
        learn: bool | None = None,
    ) -> None:
        self.secret = secret
        self.useful = useful
        self.epsilon = epsilon
        self.criterion = criterion
        self.access = access
        self.utility = utility
        self.confidence = confidence
        self.keep = keep
        self.target = target
        self.supervised = supervised
        self.bins = bins
        self.quantiles = quantiles
        self.pool_below = pool_below
        self.design_options = design_options
        self.unseen = unseen
        self.key = key
        self.id = id
        self.allow_small_values = allow_small_values
        self.allow_revealing = allow_revealing
        self.learn = learn

    def fit(self, X: Any, y: Any = None) -> Self:
        """Design and certify a mechanism on X, which must have the secret."""
        # A fit that fails must not leave the old mechanism beside the new columns.
        for name in ("mechanism_", "leakage_on_fit_"):
            self.__dict__.pop(name, None)
        X = _features.checked(X)
        validate_data(self, X, y if self._needs_y() else None, skip_check_array=True)
        names = self._names_in()
        problem = self._problem(names)
        table = X if _features.has_names(X) else _features.named(X, names)
        has_target = bool(problem["target"]) or self._needs_y()
        learns = self.learn
        if learns is None and (has_target or y is not None) and self._must_learn(table, problem):
            learns = has_target or _features.checked_array(y, ensure_2d=False).ndim == 1
        if self._needs_y() or (learns and not problem["target"]):
            table, labels = _features.with_labels(table, y)
            target = problem["target"] or []
            problem["target"] = [*([target] if isinstance(target, str) else target), *labels]
        if learns:
            problem |= {"learn": True, "id": _features.by_name(self.id, names)}
        self.mechanism_ = design(table, **problem)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and release the same rows.

        With `learn`, each row's cell comes from trees that have not seen the row, so that a model
        trains on what it will meet later. The bound is measured on these rows, and not proven.
        """
        cells = self.fit(X, y).mechanism_._native.unbiased_cells()
        return self._release(X, [f"c{cell + 1}" for cell in cells])

    def transform(self, X: Any) -> Any:
        """Draw an output for each row.

        A frame needs only the columns that the mechanism reads. An array needs all those of `fit`,
        but its secret may be NaN or None throughout. Without the secret, nothing can be checked.
        """
        return self._release(X, [])

    def _release(self, X: Any, cells: list[str]) -> Any:
        """Any `cells` take the place of those that a learned mechanism's trees would give."""
        check_is_fitted(self)
        X = _features.checked(X)
        by_name = _features.has_names(X) and hasattr(self, "feature_names_in_")
        table = X if by_name else self._by_position(X)
        index = None
        if self._gives_pandas() and self._passes_index_of(table):
            index, table = table.index, _features.pandas_source(table).with_ranked_index()
        options = {name: getattr(self, name) for name in _RELEASE_PARAMETERS}
        options |= {"id": _features.by_name(self.id, self._names_in()), "accept_excess": True}
        if cells:
            table, _ = _features.with_labels(table, cells, self.mechanism_.reads[0])
        warn = functools.partial(self._warn, has_own_cells=bool(cells))
        result = release_rows(table, self.mechanism_, None, options, warn=warn)
        if cells:
            self.leakage_on_fit_ = result.leakage
        if index is not None:
            return result.table.set_axis(_features.own_copy(index))
        if not _features.is_table(X):
            return _features.array_of(result.table)
        # scikit-learn cannot make a pandas frame of a pyarrow table.
        is_arrow = isinstance(X, pa.Table)
        return result.table.to_pandas() if is_arrow and self._gives_pandas() else result.table

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The kept columns, then the mechanism's: any `group`, and the useful ones."""
        check_is_fitted(self)
        given = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        renamed = dict(zip(self._names_in(), given, strict=True))
        own = {name: renamed.get(name, name) for name in self.mechanism_.reads}
        names = [*self.mechanism_.keep, *self.mechanism_.columns]
        return np.array([own.get(name, name) for name in names], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "mechanism_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.non_deterministic = self.key is None
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.target_tags.required = self._needs_y()
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _needs_y(self) -> bool:
        return bool(self.supervised or (self.learn and self.target is None))

    def _must_learn(self, table: Any, problem: dict[str, Any]) -> bool:
        """Whether a plain mechanism could not be designed or released."""
        if self.criterion == "parity":
            return True
        chose_cells = any(problem.get(name) for name in _PLAIN_OPTIONS)
        if chose_cells or self.allow_small_values or self.utility != "information":
            return False
        found = count(table, problem["useful"], spellings="keep", numbers="keep")
        return bool(2 * found.combinations > found.total)

    def _gives_pandas(self) -> bool:
        own = getattr(self, "_sklearn_output_config", {})
        return bool(own.get("transform", get_config()["transform_output"]) == "pandas")

    def _warn(self, notices: list[Notice], has_own_cells: bool) -> None:
        # What `fit` has said of the same values, such as that some are rare, is not said again.
        said = set(self.mechanism_.warnings)
        # A transformer must keep its rows in line with y, so it has no `shuffle` to recommend.
        issue_warnings(
            Notice(
                text.replace(
                    "Release again with `shuffle=True`", "Shuffle X, transform it again"
                ).replace(", or release again with `shuffle=True`", ""),
                code,
            )
            for text, code in notices
            if text not in said and not (has_own_cells and code == "learned-from-these-rows")
        )

    def _passes_index_of(self, table: Any) -> bool:
        """Whether an index that a release would drop must stay: pandas outputs are joined by it."""
        source = _features.pandas_source(table)
        if source is None or not source.index_columns:
            return False
        # Kept columns too, since the index would hold them without their bins.
        mechanism = self.mechanism_
        protected = {*mechanism.secret, *mechanism.reads, *mechanism.useful, *mechanism.target}
        if held := [name for name in source.index_columns if name in protected]:
            issue_warnings(
                [
                    Notice(
                        f"the index of X holds {held[0]!r}, so the output has a new index, and "
                        "will not line up with frames that keep the old one. Call reset_index on X "
                        "first"
                    )
                ]
            )
        return not held

    def _names_in(self) -> list[str]:
        unnamed = (f"x{position}" for position in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", unnamed))

    def _problem(self, names: list[str]) -> dict[str, Any]:
        """The keywords of `design`."""
        problem = {name: getattr(self, name) for name in _OTHER_PARAMETERS}
        problem |= {
            name: _features.by_name(getattr(self, name), names) for name in _COLUMN_PARAMETERS
        }
        if isinstance(self.pool_below, Mapping):
            problem["pool_below"] = _features.by_name(self.pool_below, names)
        others = dict(self.design_options or {})
        require_known("Releaser.fit", others, _DESIGN_OPTIONS)
        for name in others.keys() & problem.keys():
            raise InputError(f"`{name}` is a parameter of Releaser; take it out of design_options")
        if "given" in others:
            others["given"] = _features.by_name(others["given"], names)
        return problem | others

    def _by_position(self, X: Any) -> Any:
        """X under the names of `fit`, less a secret that it only holds a place for."""
        # One column fewer is never taken for a missing secret: were another one missing, the secret
        # would slide into its place and be published.
        validate_data(self, X, reset=False, skip_check_array=True)
        table = _features.named(X, self._names_in())
        if _features.is_table(X):
            return table
        unread = set(self.mechanism_.secret) - set(self.mechanism_.reads)
        return table.drop_columns([name for name in unread if table[name].null_count == len(table)])
