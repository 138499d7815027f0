from tests.unit.rules.support import Feed, mapper_of

RULES = "layouts: [{name: all, format: json, each: 'ids[*]', fields: {id: '@'}}]"


def test_a_document_of_too_many_records_is_refused_whole():
    mapper = mapper_of(RULES, "{name: thing, key: [id], fields: {id: {}}}")
    difference = Feed(mapper).send({"ids": list(range(150_001))})
    assert not difference.changes
    assert [p.reason for p in difference.problems] == [
        "the document gives more than 150,000 records"
    ]
