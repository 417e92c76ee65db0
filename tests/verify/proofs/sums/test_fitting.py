import highspy
import numpy as np

from verify.proofs.sums.fitting import fit


def test_it_works_after_another_programme_has_sized_the_pool_of_threads():
    highspy.Highs.resetGlobalScheduler(True)
    other = highspy.Highs()
    other.setOptionValue("output_flag", False)
    other.setOptionValue("threads", 3)
    other.addVar(0, 1)
    assert other.run() == highspy.HighsStatus.kOk
    try:
        assert fit(np.array([-2.0, 2.0]), np.array([[1.0], [-1.0]]), np.ones(2)) == [2]
    finally:
        highspy.Highs.resetGlobalScheduler(True)
