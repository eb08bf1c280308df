"""The checks of known faults, against a stock torch for the CPU."""

from cpu_torch import cpu_torch

FAULTS_OF_THE_STOCK_CPU = {
    "builtin_list_annotations",
    "complex_infinity_norm",
    "embedding_bag_frequency",
    "fused_sgd_skipped_step",
    "half_average_of_large_window",
    "half_dot_on_cpu",
    "half_index_gradient",
    "half_mean_of_many_losses",
    "half_rms_norm_eps",
    "half_truncated_quotient",
    "integer_ranges",
    "nearest_gradient",
    "randint_large_range",
    "singular_det_gradient",
    "sparse_product_with_conjugate",
}


def test_a_stock_torch_fails_for_its_own_faults_and_for_no_other(cli):
    only = ("--only", "regressions", "--only", "complete")
    result = cli("smoke", "--cpu", "--python", cpu_torch(), *only, "--json")
    assert result.status == 1
    failures = [failure for check in result.json["checks"] for failure in check["failures"]]
    assert {failure.partition(": ")[0] for failure in failures} == FAULTS_OF_THE_STOCK_CPU


def test_a_check_that_cannot_apply_is_skipped_with_its_reason(cli):
    result = cli("smoke", "--cpu", "--python", cpu_torch(), "--only", "compile", "--json").ok()
    [check] = result.json["checks"]
    assert check["status"] == "skipped"
    assert check["detail"] == "it needs a GPU"
