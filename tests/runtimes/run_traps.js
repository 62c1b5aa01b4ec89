// Runs the files that are named on the real XState, and writes the state in which each ends, as a JSON list.
// A file exports its machine `m`, its `version`, any `input`, and `events`, among which a number is a wait in ms.
'use strict';
const fs = require('fs');
const path = require('path');

console.warn = () => {};

// The files are modules, as users write them, and `xstate` must stand for either version.
function load(file, xstate, loaded = {}) {
  if (loaded[file]) return loaded[file];
  const exported = (loaded[file] = {});
  const code = fs.readFileSync(file, 'utf8')
    .replace(/import (\{.*?\}) from (\S+);/g, 'const $1 = require($2);')
    .replace(/export const (\w+) =/g, 'const $1 = exports.$1 =')
    .replace(/export (?=function (\w+))/g, 'exports.$1 = $1; ');
  const required = (name) => (name === 'xstate' ? xstate : load(path.join(path.dirname(file), name), xstate, loaded));
  new Function('require', 'exports', code)(required, exported);
  return exported;
}

async function run(file) {
  const isOld = fs.readFileSync(file, 'utf8').includes('version = 4');
  const xstate = require(isOld ? 'xstate4' : 'xstate');
  const { m, input, events } = load(file, xstate);
  const actor = (isOld ? xstate.interpret(m) : xstate.createActor(m, { input })).start();
  for (const event of events) {
    if (typeof event === 'number') await new Promise((resolve) => setTimeout(resolve, event));
    else actor.send(typeof event === 'string' ? { type: event } : event);
  }
  return actor.getSnapshot().value;
}

Promise.all(process.argv.slice(2).map(run)).then((states) => process.stdout.write(JSON.stringify(states)));
