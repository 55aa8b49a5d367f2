"""Many pages: the same result on any number of workers, and nothing lost."""

import os
import resource
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from conftest import COMMAND, HANKEN_FACES, PROSE, docanalyze

import docanalysis
from docanalysis.batch import tasks
from docanalysis.batch.inputs import page_refs
from docanalysis.batch.pools import LocalPool
from docanalysis.batch.schedule import BATCH, Schedule, pages_known
from docanalysis.page import Settings
from samples.typesetter import Sheet

PAGES = 24


def leaf(number):
    sheet = Sheet(300, 110, dpi=200, faces=HANKEN_FACES)
    sheet.paragraph(f"Leaf {number} begins here. {PROSE}", 20, 15, 260)
    return sheet.scanned(noise=15, seed=number)


def leaf_numbers(document):
    return [int(page.words[1].text) for page in document.pages if not page.error]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.tif"
    first, *rest = map(leaf, range(1, PAGES + 1))
    first.save(path, save_all=True, append_images=rest, dpi=(200, 200))
    return path


@pytest.fixture(scope="module")
def expected(book):
    return docanalyze(book, "--jobs", "1").stdout


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "scans").mkdir()
    for number in (1, 2, 10):
        leaf(number).save(folder / f"p{number}.png")
    (folder / "notes.txt").write_text("no page")
    (folder / "._p1.png").write_text("what macOS leaves behind")
    return folder


def test_any_number_of_workers_gives_the_same(book, expected):
    assert expected.count("<page ") == PAGES
    assert docanalyze(book, "--jobs", "3").stdout == expected


def test_a_shared_analyzer_on_threads(book):
    analyzer = docanalysis.Analyzer()
    with ThreadPoolExecutor(3) as pool:
        spread = analyzer.analyze(book, "1-9", pool)
        assert list(pool.map(lambda _: analyzer.analyze(book, "1-9"), range(2))) == [spread, spread]


def test_later_pages_know_earlier_ones(book):
    seen = []

    def work(ref, settings, memory):
        seen.append(memory.words["leaf"])
        return tasks.work(ref, settings, memory)

    list(Schedule(Settings(), work=work).run([page_refs([book])[:9], page_refs([book])[:1]]))
    assert seen == [0, 0, 1, 1, 2, 2, 2, 2, 4, 0]
    assert all(0 < position - pages_known(position) <= 3 * BATCH for position in range(1, 5000))


def test_chosen_pages_keep_their_numbers(book):
    document = docanalysis.analyze(book, pages="3-4,15")
    assert [page.number for page in document.pages] == leaf_numbers(document) == [3, 4, 15]


def test_folder_as_a_book_or_file_by_file(folder, tmp_path):
    assert docanalyze(folder, "-o", tmp_path / "book.xml").returncode == 0
    document = docanalysis.load(tmp_path / "book.xml")
    assert leaf_numbers(document) == [1, 2, 10]
    assert document.pages[2].source == str(folder / "p10.png")
    assert docanalyze(folder, "-o", f"{tmp_path}/each/", "--format", "txt").returncode == 0
    assert sorted(os.listdir(tmp_path / "each")) == ["p1.txt", "p10.txt", "p2.txt"]


def test_clashing_names_are_refused_before_any_work(folder, tmp_path):
    leaf(3).save(folder / "p2.tif")
    result = docanalyze(folder, "-o", f"{tmp_path}/each/")
    assert result.returncode == 2
    assert "p2.png" in result.stderr and "p2.tif" in result.stderr
    assert not (tmp_path / "each").exists()


def test_a_bad_file_is_marked_and_the_rest_finished(folder, tmp_path):
    (folder / "p0.png").write_bytes((folder / "p1.png").read_bytes()[:999])
    result = docanalyze(folder, "-o", tmp_path / "book.xml")
    document = docanalysis.load(tmp_path / "book.xml")
    assert (result.returncode, len(result.stderr.splitlines())) == (5, 1)
    assert "p0.png" in document.pages[0].error
    assert leaf_numbers(document) == [1, 2, 10]
    assert docanalyze(folder, "-o", f"{tmp_path}/each/").returncode == 5
    assert len(os.listdir(tmp_path / "each")) == 3


def die_on_page_three(ref, settings, memory):
    return os._exit(9) if ref.number == 3 else tasks.work(ref, settings, memory)


def test_a_dying_worker_costs_only_its_page(book):
    with LocalPool(2) as pool:
        pages = [page for _, page in Schedule(Settings(), pool, 4, work=die_on_page_three).run([page_refs([book])[:7]])]
    assert [page.number for page in pages if page.words] == [1, 2, 4, 5, 6, 7]
    assert "worker died" in pages[2].error


def recorded(folder, table="pages"):
    for journal in folder.glob(".docanalyze-*.resume"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{journal}?mode=ro", uri=True)) as database:
            return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    return 0


def started(arguments, progress):
    """The command, once `progress()` says that it has done a few pages."""
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    )
    while progress() < 5:
        assert process.poll() is None
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_goes_on(book, expected, tmp_path, interruption):
    output, copy = tmp_path / "out.xml", tmp_path / "book.tif"
    output.write_text("earlier result")
    copy.write_bytes(data := book.read_bytes())
    process = started([copy, "-o", output], lambda: recorded(tmp_path))
    process.send_signal(interruption)
    process.communicate()
    assert process.returncode in (130, -signal.SIGKILL)
    assert output.read_text() == "earlier result"
    # Blank the first page without a trace: only a run that reuses it can still have its words.
    status = copy.stat()
    copy.write_bytes(data[:1000] + bytes(200_000) + data[201_000:])
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert docanalyze(copy, "-o", output).returncode == 0
    assert output.read_text() == expected.replace(str(book), str(copy))
    assert sorted(os.listdir(tmp_path)) == ["book.tif", "out.xml"]


def test_changed_settings_start_afresh(book, tmp_path):
    process = started([book, "-o", tmp_path / "out.xml"], lambda: recorded(tmp_path))
    process.kill()
    process.communicate()
    docanalyze(book, "-o", tmp_path / "out.xml", "--dpi", "150")
    assert {page.dpi for page in docanalysis.load(tmp_path / "out.xml").pages} == {150}


def test_a_full_disk_keeps_the_earlier_result(book, tmp_path):
    (output := tmp_path / "out.xml").write_text("earlier result")
    result = docanalyze(
        book, "-o", output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))
    )
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert output.read_text() == "earlier result"


def test_progress_bar_on_a_terminal(book):
    ours, theirs = os.openpty()
    result = subprocess.run(
        [*COMMAND, book, "--pages", "1-3", "--format", "txt"], stdout=subprocess.PIPE, stderr=theirs, text=True
    )
    assert "3/3" in os.read(ours, 10_000).decode()
    assert result.stdout.startswith("Leaf 1")


def test_cluster_that_loses_a_worker(book, expected, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        victim = cluster.workers[0].pid
        process = started(
            [book, "-o", tmp_path / "out.xml", "--scheduler", cluster.scheduler_address], lambda: recorded(tmp_path)
        )
        os.kill(victim, signal.SIGKILL)
        assert process.poll() is None
        assert (process.communicate()[1], process.returncode) == ("", 0)
    assert (tmp_path / "out.xml").read_text() == expected
