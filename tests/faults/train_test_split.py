"""Train-test splits with one mistake each."""

import numpy as np

from tests.variants.train_test_split import choose_rows, part_sizes, row_count, take

__all__ = [
    "misspells_train_size",
    "never_shuffles_last_row",
    "parts_share_a_row",
    "rounds_each_class_up",
    "shuffles_blocks_of_rows",
    "shuffles_each_array_apart",
    "trains_on_all_the_rest",
]


def shuffles_each_array_apart(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Shuffles anew for each array, so rows are parted from their labels."""
    n, rng = row_count(arrays), np.random.default_rng(random_state)
    sizes, parts = part_sizes(n, test_size, train_size), []
    for array in arrays:
        parts += take([array], choose_rows(n, sizes, shuffle, stratify, rng))
    return parts


def parts_share_a_row(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Starts the test part one row early, so the last training row is also tested."""
    n = row_count(arrays)
    sizes = part_sizes(n, test_size, train_size)
    train, test = choose_rows(n, sizes, shuffle, stratify, random_state)
    return take(arrays, (train, np.append(train[-1], test[:-1])))


def trains_on_all_the_rest(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Subtle: given both sizes, it ignores `train_size` and trains on every row not tested."""
    n = row_count(arrays)
    _, n_test = part_sizes(n, test_size, train_size)
    return take(arrays, choose_rows(n, (n - n_test, n_test), shuffle, stratify, random_state))


def rounds_each_class_up(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Subtle: when stratifying, it rounds every class's share up, so the test part is too large."""

    def apportion(counts, total):
        return -(-counts * total // counts.sum())

    n = row_count(arrays)
    sizes = part_sizes(n, test_size, train_size)
    return take(arrays, choose_rows(n, sizes, shuffle, stratify, random_state, apportion))


def never_shuffles_last_row(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Subtle: its shuffle stops one short, so the last row can never land in the training part."""
    n = row_count(arrays)
    sizes = part_sizes(n, test_size, train_size)
    if not shuffle or stratify is not None:
        return take(arrays, choose_rows(n, sizes, shuffle, stratify, random_state))
    order = np.arange(n)
    np.random.default_rng(random_state).shuffle(order[:-1])
    return take(arrays, (order[: sizes[0]], order[sizes[0] : sum(sizes)]))


def shuffles_blocks_of_rows(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Subtle: shuffles each block of 512 rows on its own, so the first rows are never tested."""
    n, rng = row_count(arrays), np.random.default_rng(random_state)
    sizes = part_sizes(n, test_size, train_size)
    if not shuffle or stratify is not None:
        return take(arrays, choose_rows(n, sizes, shuffle, stratify, random_state))
    order = np.argsort(np.arange(n) // 512 + rng.random(n))
    return take(arrays, (order[: sizes[0]], order[sizes[0] : sum(sizes)]))


def misspells_train_size(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Looks `train_size` up under a wrong key, and so crashes whenever it is given."""
    n, given = row_count(arrays), {"train": train_size}
    sizes = part_sizes(n, test_size, train_size and given["training"])
    return take(arrays, choose_rows(n, sizes, shuffle, stratify, random_state))
