"""The aislinn command."""
import json
import sys

from . import memory, options, program
from .errors import EXIT_COULD_NOT_RUN, AislinnError
from .explorer import Explorer


def main() -> int:
    try:
        chosen = options.parse(sys.argv[1:])
        path = program.find(chosen.command[0])
        program.check_libraries(chosen.command[0], path)
        settings = {"memory_limit": memory.default_limit()} | options.settings(chosen)
        with Explorer(settings, [path, *chosen.command[1:]]) as explorer:
            report = explorer.finish(lambda event: print(event.get("text", ""), end=""))
    except AislinnError as error:
        print(f"==AN== ERROR: {error}", file=sys.stderr)
        return EXIT_COULD_NOT_RUN
    for finding in report["findings"]:
        print(f"==AN== INFO: Found {finding['severity']} '{finding['name']}'\n{finding['message']}", file=sys.stderr)
    print(f"==AN== INFO: {report['verdict']} {report.get('reason') or ''} {report.get('stats')}", file=sys.stderr)
    if "json" in chosen.report_type:
        with open("report.json", "w") as file:
            json.dump(report, file)
    return {"ok": 0, "error": int(chosen.error_exitcode), "incomplete": 3}[report["verdict"]]
