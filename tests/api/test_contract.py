"""The OpenAPI document: nothing that was published goes, and answers keep to it.

After adding to the API, refresh the snapshot with `python -m tests.api.test_contract`.
For a long fuzz, run `FUZZ_EXAMPLES=300 scripts/test tests/api/test_contract.py`.
FUZZ_MODELS may name a folder whose one model, "themes", has another recipe.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.serving import server
from wordkin.api.app import create_app

SNAPSHOT = Path(__file__).with_name("openapi.json")
FUZZ_CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,unsupported_method"
)
# Random strings alone would be unknown words and models, and never reach an answer.
FUZZ_CONFIG = """
[dictionaries]
words.values = ["cat", "Dog", "tea", "the", "0", "violin, car", "She fed the cat. He drank tea."]
models.values = ["themes"]

[generation.dictionaries]
string = { dictionary = "words", probability = 0.8 }

[parameters]
"query.model" = { dictionary = "models", probability = 0.98 }
"body.model" = { dictionary = "models", probability = 0.98 }
"path.name" = { dictionary = "models", probability = 0.5 }
"""


def facts(document):
    """What callers may rely on, and what they must send, as two sets of paths."""
    offered, demanded = set(), set()

    def walk(schema, place, inside=()):
        if (name := schema.get("$ref")) and name not in inside:
            walk(document["components"]["schemas"][name.split("/")[-1]], place, (*inside, name))
        for choice in schema.get("anyOf", []) + schema.get("oneOf", []):
            walk(choice, place, inside)
        for key in ("items", "additionalProperties"):
            if isinstance(schema.get(key), dict):
                walk(schema[key], (*place, key), inside)
        for field, inner in schema.get("properties", {}).items():
            offered.add((*place, field))
            walk(inner, (*place, field), inside)
        if "type" in schema:
            offered.add((*place, f"as {schema['type']}"))
        if "body" in place:
            demanded.update((*place, field) for field in schema.get("required", []))
        offered.update((*place, f"= {value}") for value in schema.get("enum", []))

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            offered.add((path, method))
            for parameter in operation.get("parameters", []):
                place = (path, method, parameter["name"])
                offered.add(place)
                walk(parameter["schema"], place)
                if parameter.get("required"):
                    demanded.add(place)
            parts = {"body": operation.get("requestBody", {}), **operation["responses"]}
            for name, part in parts.items():
                for content in part.get("content", {}).values():
                    offered.add((path, method, name))
                    walk(content["schema"], (path, method, name))
    return offered, demanded


def breaks(old, new):
    (was_offered, was_demanded), (offered, demanded) = facts(old), facts(new)
    # A demand is no break inside something new, which no old caller sends.
    new_demands = {place for place in demanded - was_demanded if place[:-1] in was_offered}
    return sorted((was_offered - offered) | new_demands)


def test_no_route_parameter_or_field_has_gone_or_become_compulsory():
    assert breaks(json.loads(SNAPSHOT.read_bytes()), create_app().openapi()) == []


def test_a_break_is_noticed():
    old, new = (json.loads(SNAPSHOT.read_bytes()) for _ in range(2))
    del new["paths"]["/pmi"]
    del new["components"]["schemas"]["Problem"]["properties"]["suggestions"]
    for parameter in new["paths"]["/similar"]["get"]["parameters"]:
        parameter["required"] = True
    assert set(breaks(old, new)) >= {
        ("/pmi", "get"),
        ("/similar", "get", "404", "suggestions"),
        ("/similar", "get", "k"),
    }


def test_fuzzed_requests_get_no_500_and_no_answer_off_the_schema(models, tmp_path):
    examples = os.environ.get("FUZZ_EXAMPLES")
    (tmp_path / "schemathesis.toml").write_text(FUZZ_CONFIG)
    with server(Path(os.environ.get("FUZZ_MODELS", models))) as running:
        options = {
            "--checks": FUZZ_CHECKS,
            "--phases": "coverage,fuzzing" if examples else "fuzzing",
            "--max-examples": examples or "4",
            "--seed": "1",
            "--generation-database": "none",
            "--suppress-health-check": "all",
        }
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{running.url}/openapi.json"]
        command += [f"{name}={value}" for name, value in options.items()]
        fuzz = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert fuzz.returncode == 0, fuzz.stdout + fuzz.stderr + running.log
        counted = running.http.get("/metrics").text
    print(fuzz.stdout)
    assert len(set(re.findall(r'route="(.*)",status="200"', counted))) >= 15


if __name__ == "__main__":
    SNAPSHOT.write_text(json.dumps(create_app().openapi(), indent=1) + "\n", encoding="utf-8")
