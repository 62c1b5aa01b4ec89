"""The set-ups in editors/: the server under a real Neovim, and the VS Code extension's package and grammar."""
from __future__ import annotations

import json
import os
import shutil
import subprocess
import unittest
import zipfile
from pathlib import Path

from program import PROGRAM, ROOT, ProgramTest

SESSION = """
    local function ask(method, params)
      local _, reply = next(vim.lsp.buf_request_sync(0, method, params, 60000))
      return reply.result
    end
    local function says(start)
      return vim.wait(60000, function()
        local first = vim.diagnostic.get(0)[1]
        return first and vim.startswith(first.message, start)
      end)
    end
    vim.cmd('edit a.fsm')
    assert(says("machine M has no state 'tt'"))
    local line = {line = 1, character = 0}
    local here = vim.lsp.util.make_text_document_params()
    local fixes = ask('textDocument/codeAction', {textDocument = here, range = {start = line, ['end'] = line}})
    vim.lsp.util.apply_workspace_edit(fixes[1].edit, 'utf-16')
    assert(says('Q: counterexample of 1 step'))
    local renamed = ask('textDocument/rename', {textDocument = here, position = line, newName = 'début'})
    vim.lsp.util.apply_workspace_edit(renamed, 'utf-16')
    vim.lsp.util.apply_text_edits(ask('textDocument/formatting', {textDocument = here}), 0, 'utf-16')
    vim.cmd('write')
    """
SCOPES = """
    const fs = require('fs'), textmate = require('vscode-textmate'), onig = require('vscode-oniguruma');
    const wasm = fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'));
    new textmate.Registry({
      onigLib: onig.loadWASM(wasm).then(() => onig),
      loadGrammar: async () => JSON.parse(fs.readFileSync('fsm.tmLanguage.json')),
    }).loadGrammar('source.fsm').then((grammar) => {
      const line = process.argv[1];
      const scopes = grammar.tokenizeLine(line).tokens.filter(({scopes}) => scopes.length > 1)
        .map(({startIndex, endIndex, scopes}) => [line.slice(startIndex, endIndex), scopes[1].split('.')[0]]);
      console.log(JSON.stringify(scopes));
    });
    """


class Clients(ProgramTest):
    def run_in(self, folder: Path, *words: str | Path) -> str:
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=600, stdin=subprocess.DEVNULL,
                              env={**os.environ, "PATH": path, "XDG_CACHE_HOME": str(self.folder)})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_neovim_fixes_renames_and_formats(self) -> None:
        spec = self.write("a.fsm", "machine M { states s, t; initial s\ns->tt\n}\ncheck Q { always s }\n")
        self.write("session.lua", SESSION)
        said = self.run_in(self.folder, "nvim", "--clean", "--headless", "-n",
                           "-S", ROOT / "editors/neovim/fsmcheck.lua", "-S", "session.lua", "-c", "qa!")
        wanted = "machine M { states début, t; initial début\n  début -> t\n}\ncheck Q { always début }\n"
        self.assertEqual(spec.read_text(encoding="utf-8"), wanted, said)

    def test_the_extension_packs_and_its_grammar_colours(self) -> None:
        folder = Path(shutil.copytree(ROOT / "editors/vscode", self.folder / "vscode"))
        self.run_in(folder, "npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
        self.run_in(folder, "npm", "run", "package")
        with zipfile.ZipFile(folder / "fsmcheck.vsix") as packed:
            for name in ("extension.js", "fsm.tmLanguage.json", "node_modules/vscode-languageclient/node.js"):
                self.assertIn(f"extension/{name}", packed.namelist())
        line = 'machine M { var count: 0..2; initial + "go" -> next } // states'
        self.assertEqual(json.loads(self.run_in(folder, "node", "-e", SCOPES, line)), [
            ["machine", "storage"], ["M", "entity"], ["var", "keyword"], ["0", "constant"], ["..", "keyword"],
            ["2", "constant"], ["+", "keyword"], ['"go"', "string"], ["->", "keyword"], ["// states", "comment"]])
        line = "channel c: sync { M(n: set of T?) }; invariant *: sync <= 0x1F; a + after (K)"
        self.assertEqual([text for text, _ in json.loads(self.run_in(folder, "node", "-e", SCOPES, line))],
                         ["channel", "c", "sync", "set of", "?", "invariant", "*", "<=", "0x1F", "+", "after"])


if __name__ == "__main__":
    unittest.main()
