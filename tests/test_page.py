"""report.html, as Chromium shows it."""
import json
import re

import made_reports
import pytest
from browser import Browser
from driving import CASES, EXAMPLE

SKIPPING = """
    int in, rounds = atoi(argv[1]), skipped = atoi(argv[2]), odd = atoi(argv[3]);
    for (int round = 0; round < rounds; round++) {
      MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &in, 1, MPI_INT, (rank + size - 1) % size, 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (round != skipped || rank != odd) MPI_Allreduce(MPI_IN_PLACE, &in, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    }"""
LONG_PATH = "some/package/with/its/sources/deep/in/folders/communication_between_neighbouring_domains.c"
MARKUP = "</pre></title></script><script>document.title='gone'</script><img src=x onerror=\"document.title='gone'\">"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def page(aislinn, browser, tmp_path):
    """Runs aislinn, and opens the page that it writes."""
    def run(*arguments, **view):
        result = aislinn(*arguments)
        assert "Report written into 'report.html'" in result.stderr
        browser.open(tmp_path / "report.html", **view)
        return browser
    return run


@pytest.fixture
def made_page(page, tmp_path):
    def run(report, **view):
        (tmp_path / "made.json").write_text(json.dumps(report))
        return page("--render", "made.json", **view)
    return run


@pytest.fixture
def views(aislinn, browser, tmp_path):
    """Runs aislinn, and shows its page in each view. The page is small, however long the run."""
    def run(*arguments):
        assert "Report written into 'report.html'" in aislinn(*arguments).stderr
        assert (tmp_path / "report.html").stat().st_size < 400_000
        for shown in browser.views(tmp_path / "report.html"):
            assert shown.evaluate("document.querySelectorAll('*').length") < 10_000
            yield shown
    return run


def tab_into_the_chart(shown):
    for _ in range(12):
        shown.press("Tab")
        if shown.evaluate("document.activeElement.matches('a.box')"):
            return
    pytest.fail("the chart is far away")


def test_the_cause_comes_first_and_the_choices_lead_into_the_chart(page, build):
    shown = page("-p=3", build(EXAMPLE))
    assert "sum / count == 0.5" in shown.texts("body > :first-child .cause")[0]
    assert shown.texts(".lanes span") == ["rank 0", "rank 1", "rank 2"]
    assert "assert(sum / count == 0.5);" in shown.texts(".place .here")[0]
    assert "average" in shown.texts(".printed")[0]
    shown.click(".choices li:last-child a")
    [panel] = shown.texts(".panel")
    assert "MPI_ANY_SOURCE" in panel and "MPI_Recv(&" in panel and "collect" in panel
    assert "0.5" in shown.texts(".place .source .mf")


@pytest.mark.parametrize("scripts", [True, False])
def test_selecting_an_event_by_mouse(made_page, scripts):
    shown = made_page(made_reports.ring_deadlock(3, 10), scripts=scripts)
    assert shown.texts(".panel h4") == ["Rank 0: MPI_Recv"]
    shown.click('a.box[data-lane="1"][data-row="0"]')
    assert shown.texts(".panel h4") == ["Rank 1: MPI_Send"]
    assert shown.texts(".panel .arguments tr") == ["dest\t2"]
    assert shown.texts(".panel .here") == ["send();\n"]


@pytest.mark.parametrize("scripts, reached", [(True, "Rank 0: MPI_Recv"), (False, "Rank 0: MPI_Send")])
def test_selecting_an_event_by_keyboard(made_page, scripts, reached):
    shown = made_page(made_reports.ring_deadlock(3, 10), scripts=scripts)
    tab_into_the_chart(shown)
    shown.press("Enter")
    assert shown.texts(".panel h4") == [reached]


def test_arrow_keys_move_through_the_chart(made_page):
    shown = made_page(made_reports.ring_deadlock(3, 10))
    shown.click("a.box")
    for key, title in (("ArrowRight", "Rank 1: MPI_Send"), ("ArrowDown", "Rank 1: MPI_Recv"),
                       ("ArrowDown", "Rank 1: MPI_Barrier"), ("ArrowLeft", "Rank 0: MPI_Barrier")):
        shown.press(key)
        assert shown.texts(".panel h4") == [title]


def test_each_message_has_an_arrow_and_each_collective_a_band(made_page):
    shown = made_page(made_reports.ring_deadlock(4, 20))
    assert [len(shown.texts(part)) for part in (".arrow", ".band", ".waits .edge", ".box.failing")] == [8, 2, 4, 4]


def test_dark_and_light(made_page):
    def brightness(scheme):
        shown = made_page(made_reports.report(1), scheme=scheme)
        return shown.evaluate("['backgroundColor', 'color']"
                              ".map(p => +getComputedStyle(document.body)[p].match(/\\d+/))")
    (light_page, light_text), (dark_page, dark_text) = brightness("light"), brightness("dark")
    assert dark_page < 60 > light_text and light_page > 200 < dark_text


@pytest.mark.parametrize("ranks, odd, others", [(100, 90, "ranks 0-88, 92-99"), (1024, 900, "1,021 ranks")])
def test_all_ranks_are_in_few_lanes_and_the_chart_opens_at_the_odd_one(views, build, ranks, odd, others):
    for shown in views(f"-p={ranks}", build(SKIPPING), "3", "1", str(odd)):
        assert shown.texts(".lanes span") == [others, f"rank {odd - 1}", f"rank {odd}", f"rank {odd + 1}"]
        assert shown.texts(".lanes small")[0] == f"{ranks - 3:,} alike"
        assert "to r+1 from r-1" in shown.texts('.box[data-lane="0"]')[0]
        assert shown.texts(".node.failing .rank") == shown.texts(".lanes .odd span") == [f"rank {odd}"]
        assert [len(shown.texts(part)) for part in (".node.waiting", ".edge", ".box.waiting")] == [3, 5, 3]
        shown.evaluate("document.querySelector('.chart').scrollIntoView()")
        [selected] = shown.in_view(".box.selected.failing")
        assert selected.startswith(f"Rank {odd}: ") and shown.in_view(".box.waiting")
        assert len(set(shown.evaluate("['failing', 'waiting'].map(role => "
                                      "getComputedStyle(document.querySelector(`.box.${role} rect`)).fill)"))) == 2


def test_a_loop_folds_as_one_and_the_keyboard_opens_it(views, build):
    for shown in views("-p=16", build(SKIPPING), "300", "250", "11"):
        assert [text.strip() for text in shown.texts(".fold")] == ["250 times: Sendrecv, Allreduce"] * 4
        assert "rank 11 skipped this MPI_Allreduce; for the others it is the 251st" in shown.in_view(".why .lead")[0]
        assert "arrow keys" in shown.texts(".shortcuts")[0] and "C jumps to the cause" in shown.texts(".shortcuts")[0]
        tab_into_the_chart(shown)
        cause = shown.in_view(".box:focus")
        assert cause[0].startswith("Rank 11: ")
        shown.press("Home")
        assert shown.texts(".panel h4") == ["Rank 11: 250 times: Sendrecv, Allreduce"] and not shown.texts(".rest")
        shown.press("Enter")
        assert shown.texts('.inside [data-lane="2"] .ordinal') == "#1 #1 #2 #2 #249 #249 #250 #250".split()
        assert shown.texts(".rest")[0].strip() == "246 times: Sendrecv, Allreduce" and shown.illegible() == []
        for key in ("ArrowDown", "End", "ArrowLeft", "Home", "c"):
            shown.press(key)
            lane = shown.in_view(".box:focus")[0].partition(":")[0]
            assert lane.lower() in shown.in_view(".lanes span")
        assert shown.in_view(".box:focus") == cause
        shown.press("Tab")
        assert not shown.evaluate("document.activeElement.closest('.chart')")
        shown.click(".fold")
        assert not shown.texts(".rest")
        shown.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
        shown.press("c")
        assert shown.in_view(".box:focus") == cause


def test_the_chart_opens_at_a_stolen_message(views, build):
    program = build("""
        int x = 0;
        for (int i = 1; !rank && i < 3; i++)
          MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int i = 1; !rank && i < 3; i++) MPI_Recv(&x, 1, MPI_INT, i, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank) MPI_Send(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        if (rank) MPI_Send(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);""")
    for shown in views("-p=3", program):
        assert "the wildcard took rank 1's second send" in shown.in_view(".why .lead")[0]
        shown.press("c")
        assert shown.in_view(".box:focus")[0].startswith("Rank 0: MPI_Recv source=ANY")
        assert "The cause shows here" in shown.texts(".panel")[0] and "2nd call" in shown.texts(".panel")[0]
        assert shown.texts('.box.failing[data-lane="1"] .line') == [":16"]


def test_counts_include_the_events_that_are_left_out(views, build):
    for shown in views("-p=16", build(SKIPPING), "3000", "2500", "11"):
        assert [text.strip() for text in shown.texts(".fold")] == ["2,500 times: Sendrecv, Allreduce"] * 4
        assert re.match(r"[\d,]+ events .* are left out .* counted all the same", shown.texts(".left-out")[0])
        shown.click(".fold")
        assert re.search(r"2,500 ×\sMPI_Allreduce.*Of these calls, [\d,]+ are left out", shown.texts(".panel")[0], re.S)


def test_the_odd_ranks_output_comes_first_and_the_chart_opens_where_it_has_ended(page, build):
    shown = page("-p=12", build("""
        printf("I am %d\\n", rank), fflush(stdout);
        if (rank != 10) MPI_Barrier(MPI_COMM_WORLD);"""))
    assert shown.texts(".printed")[:2] == ["I am 10\n", "I am 0\n"] and len(shown.texts(".printed")) == 8
    assert shown.texts(".panel h4")[0].startswith("Rank 10: ")


def test_a_gap_in_an_earlier_report_makes_counts_lower_bounds(made_page):
    report = made_reports.ring_deadlock(3, 400)
    report["findings"][0]["trace"][100:200] = [{"kind": "gap", "count": 100}]
    shown = made_page(report)
    assert all(text.strip().startswith("at least") for text in shown.texts(".fold")) and shown.texts(".fold")
    assert "missing from the counts" in shown.texts(".left-out")[0]


def test_long_paths_and_a_wide_mismatch_fit_a_narrow_screen(views, build, tmp_path):
    build("""
        int in[64], out[64] = {0};
        MPI_Gather(out, 2, MPI_INT, in, 2, MPI_INT, rank == 2, MPI_COMM_WORLD);""")
    (tmp_path / LONG_PATH).parent.mkdir(parents=True)
    for shown in views("-p=3", build((tmp_path / "program.c").rename(tmp_path / LONG_PATH))):
        shown.evaluate("document.querySelector('.sides').scrollIntoView()")
        assert shown.in_view(".sides mark") == ["0", "1"]
        assert shown.texts(".place h4 code") == [f"{LONG_PATH}:12"]


@pytest.mark.parametrize("options, arguments, scope, output", [
    ([], [], ["None applied", "never-written memory is zero", "Any: the program doesn't ask"],
     "No rank printed anything."),
    (["--profile"], ["nodes"], ["None applied", "clocks are not synchronised", "each node; all ranks on one node"],
     "alike"),
    (["--platforms=first", "--stdout=drop"], ["nodes"],
     ["Only the first", "held only the byte", "clocks were taken to be alike", "One rank on each node.", "one layout"],
     "stdout was discarded"),
])
def test_a_clean_report_begins_with_what_it_covers(views, build, options, arguments, scope, output):
    program = build("""
        char node[MPI_MAX_PROCESSOR_NAME];
        if (argc > 1 && MPI_Wtime() >= 0) MPI_Get_processor_name(node, &size), puts("alike");""")
    for shown in views("-p=2", *options, program, *arguments):
        lines = shown.in_view("header dd")
        assert len(lines) == len(scope) and all(words in line for words, line in zip(scope, lines)), lines
        assert shown.texts("#outputs")[0].count(output) == 1


def test_a_collective_mismatch_has_its_differences_marked(page, build):
    shown = page("-p=3", build("""
        int sum;
        MPI_Reduce(&rank, &sum, 1, MPI_INT, rank % 2 ? MPI_MAX : MPI_SUM, 0, MPI_COMM_WORLD);"""))
    assert shown.texts("h1") == ["Collective operation: operation mismatch"]
    assert sorted(shown.texts(".sides mark")) == ["MPI_MAX", "MPI_SUM"]


def test_a_memory_error_has_both_places_and_the_block(page, build):
    shown = page(build("""
        int *numbers = malloc(4 * sizeof *numbers);
        numbers[4] = 1;"""))
    assert [line.split()[0] for line in shown.texts(".place .here")] == ["numbers[4]", "int"]
    assert shown.texts(".block text") == ["block of 16 bytes", "access: 4 bytes, just past the end"]


def test_a_race_has_both_places_and_the_window(page, build):
    shown = page("-p=2", build("""
        int cells[4] = {0};
        MPI_Win window;
        MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_fence(0, window);
        if (rank == 1) MPI_Put(&rank, 1, MPI_INT, 0, 2, 1, MPI_INT, window);
        if (rank == 0) cells[2] = 7;
        MPI_Win_fence(0, window);
        MPI_Win_free(&window);"""))
    assert sorted(line.split()[4][:5] for line in shown.texts(".place .here")) == ["MPI_P", "cells"]
    assert shown.texts(".block text") == ["window of 16 bytes", "both access: 4 bytes, at offset 8"]


def test_a_livelock_has_its_cycle(page, build):
    shown = page("-p=3", build(CASES / "p2p" / "endless-token.c"))
    assert "MPI_Recv" in shown.texts(".card.cycle")[0] and len(shown.texts(".sequence .cycle")) == 1


def test_outputs_that_differ_stand_side_by_side_and_a_profile_has_plots(page, build):
    shown = page("-p=3", "--profile", build("""
        if (rank > 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        else puts("same");
        for (int i = 1, from; rank == 0 && i < size; i++) {
          MPI_Recv(&from, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          if (i == 1) printf("first %d\\n", from);
        }"""))
    assert shown.texts("h1") == ["No errors found"]
    assert sorted(shown.texts(".samples mark")) == ["first 1", "first 2"]
    assert len(shown.texts(".plot")) == 4


def test_the_users_text_stays_text(page, build, tmp_path):
    source = tmp_path / "dé <b>jà & vu" / "a b.c"
    source.parent.mkdir()
    source.write_bytes(b"#include <mpi.h>\r\n#include <stdio.h>\r\nint main(int argc, char **argv) {\r\n"
                       b"  MPI_Init(0, 0); puts(argv[1]);\r\n  MPI_Abort(MPI_COMM_WORLD, 3); // caf\xe9 <i>\r\n}\r\n")
    shown = page(build(source, name="<u> é"), MARKUP.encode() + b"\xff\x1b")
    assert shown.evaluate("document.querySelectorAll('img, b, i, u').length") == 0
    assert "<u> é" in shown.evaluate("document.title")
    assert shown.texts(".printed")[0] == MARKUP + "\\xff\\x1b\n"
    assert shown.texts(".place h4 code")[0] == "dé <b>jà & vu/a b.c:5"
    assert shown.texts(".place .here")[0] == "  MPI_Abort(MPI_COMM_WORLD, 3); // caf\\xe9 <i>\n"


def test_a_missing_source(page, build, tmp_path):
    program = build("abort();")
    (tmp_path / "program.c").unlink()
    [place] = page(program).texts(".place")
    assert "program.c:11" in place and "could not be read" in place


def test_each_thread_has_a_lane_and_a_place_among_those_that_wait(page, build):
    shown = page("-p=2", build(CASES / "threads" / "stuck.c", "-fopenmp"), "join")
    assert shown.texts(".lanes span") == [f"rank {rank}, thread {thread}" for rank in (0, 1) for thread in (0, 1)]
    assert len(shown.texts(".waits .node")) == 4
