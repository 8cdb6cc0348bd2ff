import numpy as np
import pytest

from kibitz.vision.quantiles import ranked


@pytest.mark.parametrize("share", [0, 0.125, 0.5, 1])
def test_quick_quantiles_are_numpys(share):
    values = np.random.default_rng(0).integers(0, 256, (3, 10, 7), np.uint8)
    assert ranked(values, share, axis=1) == pytest.approx(np.quantile(values, share, axis=1))
