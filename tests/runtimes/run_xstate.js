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

// A simulated clock. Timers strike in the order of their deadlines, but only when a case asks for one by its delay.
class Clock {
  now = 0;
  pending = new Map();

  setTimeout = (strike, delay) => this.pending.set(delay, { strike, due: this.now + delay }) && delay;
  clearTimeout = (delay) => this.pending.delete(delay);

  // Returns the delay of the timer that it lets strike.
  strikeNext() {
    const [[delay, { strike, due }]] = [...this.pending].sort((a, b) => a[1].due - b[1].due);
    this.pending.delete(delay);
    this.now = Math.max(this.now, due);
    strike();
    return delay;
  }
}

function start(xstate, machine, clock) {
  if (!xstate.createActor) return xstate.interpret(machine, { clock }).start();
  machine.options = { maxIterations: 100 };
  const actor = xstate.createActor(machine, { clock });
  actor.subscribe({ error: () => {} });
  return actor.start();
}

function run({ version, source, events, timeouts }) {
  const xstate = require(version === 5 ? 'xstate' : 'xstate4');
  const module = {};
  new Function('require', 'module', source)(() => xstate, module);
  const result = { sent: [], snapshots: [] };
  try {
    const clock = new Clock();
    const actor = start(xstate, module.exports, clock);
    const record = () => {
      const { status, error, value, context } = actor.getSnapshot();
      if (status === 'error' && error !== 'failure') throw error;
      result.snapshots.push({ leaves: leaves(value, []), context, crashed: status === 'error' });
    };
    record();
    for (const { text, event, delay } of events) {
      for (const awaited = clock.pending.get(delay); awaited && clock.pending.get(delay) === awaited; ) {
        const struck = clock.strikeNext();
        record();
        result.sent.push(timeouts?.[struck] ?? events.find((each) => each.delay === struck).text);
      }
      if (delay) continue;
      clock.now += 2;
      actor.send(event);
      record();
      result.sent.push(text);
    }
  } catch (error) {
    if (!/Infinite loop|call stack/.test(error.message)) throw new Error(`${error.stack}\n${source}`);
  }
  return result;
}

process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8')).map(run)));
