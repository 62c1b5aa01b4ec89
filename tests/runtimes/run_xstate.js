// Runs machines on the real XState. Reads a JSON list of cases on standard input and writes, for each, the events that
// were sent and the snapshot at the start and after each. A run stops before a step that never settles.
// An event that makes an invocation fail gives 'failure' as its error.
'use strict';
const fs = require('fs');

console.warn = () => {};

function leaves(value, path) {
  if (typeof value === 'string') return [[...path, value].join('.')];
  const entries = Object.entries(value);
  return entries.length ? entries.flatMap(([key, inner]) => leaves(inner, [...path, key])) : [path.join('.')];
}

// A timeout strikes when a case asks for it by its delay, if XState has it pending then.
function start(xstate, machine, pending) {
  const clock = {
    setTimeout: (strike, delay) => pending.set(delay, strike) && delay,
    clearTimeout: (delay) => pending.delete(delay),
  };
  if (!xstate.createActor) return xstate.interpret(machine, { clock }).start();
  machine.options = { maxIterations: 100 };
  const actor = xstate.createActor(machine, { clock });
  actor.subscribe({ error: () => {} });
  return actor.start();
}

function run({ version, source, events }) {
  const xstate = require(version === 5 ? 'xstate' : 'xstate4');
  const module = {};
  new Function('require', 'module', source)(() => xstate, module);
  const result = { sent: [], snapshots: [] };
  try {
    const pending = new Map();
    const actor = start(xstate, module.exports, pending);
    const record = () => {
      const { status, error, value, context } = actor.getSnapshot();
      if (status === 'error' && error !== 'failure') throw error;
      result.snapshots.push({ leaves: leaves(value, []), context, crashed: status === 'error' });
    };
    record();
    for (const { text, event, delay } of events) {
      const strike = delay ? pending.get(delay) : () => actor.send(event);
      if (!strike) continue;
      pending.delete(delay);
      strike();
      record();
      result.sent.push(text);
    }
  } catch (error) {
    if (!/Infinite loop|call stack/.test(error.message)) throw new Error(`${error.stack}\n${source}`);
  }
  return result;
}

process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8')).map(run)));
