"""The graph, the plan, the tables and the diff."""

import itertools
import shutil

import pytest
from reading import column, details, listed_files, open_view, size_text, state_of

SITE = "Lib/site-packages"


def overlap(first, second):
    return all(
        first[start] < second[start] + second[length] and second[start] < first[start] + first[length]
        for start, length in (("x", "width"), ("y", "height"))
    )


def node_boxes(page):
    return page.locator(".node").evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().toJSON())")


def test_the_graph_leads_from_the_statement_to_each_image(show, report):
    page = show(report, "view=graph")
    paths = page.locator(".node.binary").evaluate_all("nodes => nodes.map(node => node.title)")
    assert sorted(paths) == sorted(image["path"] for image in report.load["images"])
    chain = ("import ember_gpu", report.binary("_ops.cp312-win_amd64.pyd")["path"], "Library/bin/gpu_blas.dll")
    statement, extension, library = (page.locator(f'.node[title="{title}"]') for title in chain)
    assert statement.bounding_box()["x"] < extension.bounding_box()["x"] < library.bounding_box()["x"]
    library.click()
    assert page.locator("h2").inner_text() == "gpu_blas.dll"


@pytest.fixture(scope="module")
def crowded_report(make_report, sample_env, tmp_path_factory):
    """ember's loop preloads 250 more DLLs, all small."""
    environment = shutil.copytree(sample_env, tmp_path_factory.mktemp("crowded") / "env")
    library = environment / SITE / "ember/lib"
    for number in range(250):
        shutil.copy(library / "ember_testing.dll", library / f"plugin{number}.dll")
    return make_report("scan", environment, "--import", "ember_gpu")


def test_the_graph_folds_small_files_into_their_package(show, crowded_report):
    page = show(crowded_report, "view=graph")
    assert page.locator(".node").count() < 20
    page.locator('.node[title="ember"]').click()
    assert state_of(page)["unfold"] == "ember"
    boxes = node_boxes(page)
    assert len(boxes) > 200
    assert not any(overlap(*pair) for pair in itertools.combinations(boxes, 2))


def test_a_long_table_comes_in_parts(show, crowded_report):
    page = show(crowded_report, "view=binaries")
    assert len(listed_files(page)) == 200
    page.get_by_role("button", name="Show more").click()
    assert len(listed_files(page)) == len(crowded_report.environment["binaries"])


def steps_of(report):
    actions = [action for action in report.environment["lazy"] if "step" in action]
    assert len(actions) > 1
    return actions


def deferred_files(page):
    keys = page.locator(".tile.paint-deferred > button").evaluate_all("items => items.map(item => item.dataset.key)")
    return {key.removeprefix("tile ") for key in keys if "/" in key}


def test_the_waterfall_runs_from_today_to_what_remains(show, report):
    load = report.load
    savings = [f"\N{MINUS SIGN}{size_text(action['step']['saves'])}" for action in steps_of(report)]
    amounts = show(report, "view=plan").locator(".waterfall .amount").all_inner_texts()
    assert amounts == [size_text(load["size"]), *savings, size_text(load["size"] - load["plan"]["saves"])]


def test_ticked_steps_show_on_the_treemap(show, report):
    page = show(report, "view=plan")
    first = steps_of(report)[0]["step"]
    page.get_by_label("Step 1", exact=True).check()
    assert page.locator(".effect strong").inner_text() == size_text(report.load["size"] - first["saves"])
    assert set() != deferred_files(page) <= set(first["unloads"])
    page.get_by_role("button", name="Tick all").click()
    assert page.locator(".effect strong").inner_text() == size_text(report.load["size"] - report.load["plan"]["saves"])


def test_a_step_out_of_order_claims_only_its_own_saving(show, report):
    effect = show(report, "view=plan&steps=2").locator(".effect").inner_text()
    assert f"at most: {size_text(report.load['size'] - steps_of(report)[1]['saves'])}" in effect


def test_blocked_actions_stand_apart(show, report):
    page = show(report, "view=plan")
    assert "Delay-load ember_cpu.dll" in page.get_by_label("Blocked, and not counted").inner_text()
    assert "Delay-load ember_cpu.dll" not in page.locator(".waterfall").inner_text()


def test_binaries_sort_and_filter(show, report):
    sizes = sorted((binary["size"] for binary in report.environment["binaries"]), reverse=True)
    page = show(report, "view=binaries")
    assert column(page, 4) == [size_text(size) for size in sizes]
    page.get_by_role("button", name="Disk").click()
    assert column(page, 4) == [size_text(size) for size in reversed(sizes)]
    page.get_by_role("button", name="File", exact=True).click()
    page.get_by_label("Search").fill("library\\bin")
    assert listed_files(page) == ["gpu_blas.dll", "gpu_fft.dll", "gpu_jit.dll"]
    page.get_by_label("Search").fill("no such thing")
    assert "Nothing here matches" in page.get_by_role("tabpanel").inner_text()


def test_duplicates_and_findings_are_the_documents(show, report_of_all_imports):
    environment = report_of_all_imports.environment
    page = show(report_of_all_imports, "view=duplicates")
    assert column(page, 3) == [size_text(group["wasted"]) for group in environment["duplicates"]] != []
    open_view(page, "Findings")
    assert sorted(column(page, 2)) == sorted(finding["rule"] for finding in environment["findings"])
    assert column(page, 1)[0] == "error"
    page.locator("tbody a.file").first.click()
    assert "codec.dll" in details(page, "Findings").inner_text()


def test_a_diff_shows_what_grew_and_what_shrank(show, make_report, sample_env, env_copy):
    removed = env_copy / SITE / "ember/lib/ember_testing.dll"
    lost = removed.stat().st_size
    removed.unlink()
    (env_copy / SITE / "ember/weights.bin").write_bytes(bytes(lost + 2048))
    page = show(make_report("diff", sample_env, env_copy, status=None))
    assert page.locator("h1 strong").inner_text() == "grew by 2.0 KiB"
    assert page.locator(".share-totals strong").all_inner_texts() == [size_text(lost), size_text(lost + 2048)]
    files = page.get_by_label("Files", exact=True).locator("tbody td:first-child p:first-child").all_inner_texts()
    assert files == ["ember/weights.bin added", "ember/lib/ember_testing.dll removed"]
    assert "ember_testing.dll removed" in page.get_by_label("Import paths").inner_text()


def test_a_diff_of_equals_says_so(show, make_report, sample_env):
    text = show(make_report("diff", sample_env, sample_env)).inner_text("main")
    assert text.startswith("Passed: no new findings")
    assert "No size, runtime or finding changed" in text
