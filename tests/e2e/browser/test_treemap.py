"""Zoom, selection, search and the keyboard."""

import pytest
from reading import details, open_view, size_text, state_of, tile


def area(page, key):
    box = tile(page, key).locator("..").bounding_box()
    return box["width"] * box["height"]


def test_areas_follow_sizes(show, report):
    page = show(report)
    blas, fft = report.binary("gpu_blas.dll"), report.binary("gpu_fft.dll")
    assert area(page, blas["path"]) / area(page, fft["path"]) == pytest.approx(blas["size"] / fft["size"], rel=0.03)


def test_zoom_goes_down_to_sections_and_back(show, report):
    page = show(report)
    blas, cpu = report.binary("gpu_blas.dll"), report.binary("ember_cpu.dll")
    tile(page, blas["distribution"]).click()
    assert tile(page, cpu["path"]).count() == 0
    tile(page, blas["path"]).dblclick()
    assert state_of(page) == {"file": blas["path"], "zoom": blas["path"]}
    assert page.get_by_label("Zoom").locator("li").last.inner_text() == f"gpu_blas.dll {size_text(blas['size'])}"
    assert tile(page, f"{blas['path']}:.text").is_visible()

    page.get_by_role("link", name="Everything").click()
    assert tile(page, cpu["path"]).is_visible()
    page.go_back()
    tile(page, cpu["path"]).wait_for(state="detached")


def test_colours_are_explained(show, report):
    page = show(report)
    for name in ("ember_cpu.dll", "gpu_jit.dll"):
        binary = report.binary(name)
        assert f"paint-{binary['reach']}" in tile(page, binary["path"]).locator("..").get_attribute("class")
    page.get_by_role("button", name="Kind").click()
    paints = "items => [...new Set(items.map(item => item.className.match(/paint-\\S+/)[0]))]"
    used = set(page.locator(".tile.block").evaluate_all(paints))
    assert {"paint-code", "paint-gpu"} <= used <= set(page.locator(".panel .legend .swatch").evaluate_all(paints))


@pytest.mark.parametrize(("button", "field"), [("Mapped", "mapped_size"), ("Download", "download_size")])
def test_other_measures(show, make_report, sample_wheels, button, field):
    report = make_report("scan", *sample_wheels.values(), "--import", "ember_gpu")
    page = show(report)
    page.get_by_role("button", name=button).click()
    entries = report.environment["binaries"] + report.environment["other_files"]
    total = sum(entry.get(field, 0) for entry in entries)
    assert page.get_by_label("Zoom").inner_text() == f"Everything {size_text(total)}"


def test_a_folder_offers_no_download_size(show, report):
    assert show(report).get_by_label("Size", exact=True).get_by_role("button").all_inner_texts() == ["Disk", "Mapped"]


def test_selecting_a_file_tells_why_it_loads(show, report):
    page = show(report)
    blas = report.binary("gpu_blas.dll")
    (image,) = (image for image in report.load["images"] if image["path"] == blas["path"])
    tile(page, blas["path"]).click()
    chain = details(page, "Why it loads")
    line = report.load["edges"][image["chain"][1]]["at"].split(":")[-1]
    stops = ["import ember_gpu", f"ember_gpu/__init__.py:{line}", "_ops.pyd", "gpu_blas.dll"]
    assert chain.locator(".stop").all_inner_texts() == stops
    assert f"Retained\n{size_text(image['retained'])}" in details(page).inner_text()
    assert ".text" in details(page, "Sections").inner_text()
    architectures = {portion["architecture"] for portion in blas["portions"] if "architecture" in portion}
    assert set(details(page, "GPU architectures").locator(".clipped").all_inner_texts()) >= architectures != set()

    details(page, "Importers").get_by_role("link").click()
    assert page.locator("h2").inner_text() == "_ops.cp312-win_amd64.pyd"


def test_a_link_points_at_a_dll(show, report):
    page = show(report, f"file={report.binary('gpu_jit.dll')['path']}")
    assert "delay-loads" in details(page, "What would load it").inner_text()
    assert page.locator(".tile.selected").inner_text().startswith("gpu_jit.dll")

    page = show(report, f"file={report.binary('fastmath.dll')['path']}")
    assert "ember_gpu.libs/fastmath-" in details(page, "Duplicates").inner_text()


def test_a_stale_link_shows_the_whole(show, report):
    page = show(report, "environment=7&import=x&view=__proto__&zoom=gone&size=x&colour=x&steps=x&sort=x&file=%ZZ")
    assert page.get_by_label("Zoom").inner_text().startswith("Everything")


def test_search_lists_matches_and_fades_the_rest(show, report):
    page = show(report)
    page.keyboard.press("/")
    page.keyboard.type("GPU_B")
    assert details(page).get_by_role("link").all_inner_texts() == ["gpu_blas.dll"]
    assert page.locator(".tile.block:not(.faded) .name").all_inner_texts() == ["gpu_blas.dll"]
    page.keyboard.press("Enter")
    assert state_of(page) == {"search": "GPU_B", "file": report.binary("gpu_blas.dll")["path"]}
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    assert state_of(page) == {}
    assert page.get_by_label("Search").input_value() == ""


def test_the_keyboard_zooms_and_selects(show, report):
    page = show(report)
    page.get_by_role("button", name="Mapped").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert state_of(page) == {"zoom": "gpu_runtime"}
    first = page.locator(":focus").get_attribute("data-key")
    page.keyboard.press("ArrowRight")
    assert page.locator(":focus").get_attribute("data-key") != first
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    assert f"tile {state_of(page)['file']}" == first
    page.keyboard.press("Backspace")
    assert "zoom" not in state_of(page)

    open_view(page, "Treemap")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert state_of(page)["view"] == "graph"
