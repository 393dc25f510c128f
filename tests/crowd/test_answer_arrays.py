import numpy as np

from crowd.answers import answer_arrays
from crowd.models import Assignment, Task


def test_going_through_the_table_reads_what_the_index_does(app, monkeypatch):
    app.sentences()
    app.publish(features="joy,pain")
    ids = np.array(Task.objects.order_by("pk").values_list("pk", flat=True))
    labels = {"a": "increase", "b": "decrease", "c": "no_change"}
    app.import_answers([(task, *given) for given in labels.items() for task in ids.tolist()])
    Assignment.objects.filter(task=ids[2], label=0).update(state=Assignment.State.EXCLUDED)
    stored = Assignment.objects.filter(task__in=ids[1:-1].tolist(), state=Assignment.State.COUNTED)
    expected = sorted(stored.values_list("task", "enrollment__worker", "label"))
    assert len(expected) == 17
    for rows_a_read in (20_000, 5):
        monkeypatch.setattr(answer_arrays, "_ROWS_A_READ", rows_a_read)
        monkeypatch.setattr("kataribe.core.db.columns._ROWS_A_READ", 2)
        found = answer_arrays.read_answers(ids[1:-1])
        assert sorted(zip(found.tasks, found.workers, found.labels, strict=True)) == expected
