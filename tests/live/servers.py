"""Real SPARQL servers on loopback, loaded from a Turtle file."""

import subprocess
from contextlib import contextmanager
from urllib.request import Request, urlopen

from tests.serving import free_port, installed, running

VIRTUOSO_ROWS = 10_000
_VIRTUOSO_SETTINGS = """
[Database]
DatabaseFile = main.db
ErrorLogFile = main.log
LockFile = main.lck
TransactionFile = main.trx
xa_persistent_file = main.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = {folder}
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {rows}
"""


@contextmanager
def oxigraph(data):
    port = free_port()
    with running(installed("oxigraph"), "serve", "--bind", f"127.0.0.1:{port}") as server:
        server.wait_for_port(port)
        url, headers = f"{server.url}/store?default&no_transaction", {"Content-Type": "text/turtle"}
        urlopen(Request(url, data.read_bytes(), headers)).close()
        yield f"{server.url}/query"


@contextmanager
def virtuoso(data):
    folder = data.parent / "virtuoso"
    folder.mkdir()
    sql_port, http_port = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(
        _VIRTUOSO_SETTINGS.format(
            sql_port=sql_port, http_port=http_port, folder=data.parent, rows=VIRTUOSO_ROWS
        )
    )
    with running(installed("virtuoso-t"), "+foreground", cwd=folder) as server:
        server.wait_for("Server online at")
        load = f"EXEC=DB.DBA.TTLP_MT(file_to_string_output('{data}'), '', 'urn:wikidata', 0);"
        command = [installed("isql-vt"), f"127.0.0.1:{sql_port}", "dba", "dba", load]
        output = subprocess.run(command, capture_output=True, text=True, check=True)
        assert "Error" not in output.stdout + output.stderr, output
        yield f"http://127.0.0.1:{http_port}/sparql"
        # An orderly shutdown would first write a checkpoint.
        server.process.kill()
