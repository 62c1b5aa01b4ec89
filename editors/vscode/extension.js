// Starts `fsmcheck lsp`, which does all the work.
const vscode = require('vscode');
const {LanguageClient, TextDocumentSyncKind} = require('vscode-languageclient/node');

const FOREIGN = [{scheme: 'file', pattern: '**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,scxml}'}];

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration('fsmcheck').get('path');
  client = new LanguageClient('fsmcheck', {command, args: ['lsp']}, {documentSelector: [{language: 'fsm'}]});
  await client.start();
  // The server only hears the text of foreign files, so their own extensions still format and colour them.
  for (const method of ['didOpen', 'didChange', 'didSave', 'didClose']) {
    const registerOptions = {documentSelector: FOREIGN, syncKind: TextDocumentSyncKind.Full};
    client.getFeature(`textDocument/${method}`).register({id: `foreign-${method}`, registerOptions});
  }
};

exports.deactivate = () => client?.stop();
