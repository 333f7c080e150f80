"""Writes what inference needs into a store."""

import numpy as np

from negkb.inference.options import Options
from negkb.store.arrays import save_arrays
from negkb.store.reader import Store


def write_inference(store: Store, options: Options | None = None) -> None:
    subjects = store.columns.subject
    by_subject = np.argsort(subjects, kind="stable").astype(np.int32)
    starts = subjects[by_subject].searchsorted(np.arange(len(store.keys) + 1))
    save_arrays(store.folder / "inference", by_subject=by_subject, starts=starts)
